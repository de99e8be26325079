from playwright.sync_api import expect

from blockfall.computer import seating
from blockfall.models import Match
from tests.support.browser import assert_accessible
from tests.support.game_page import GamePage, columns_of
from tests.support.members import new_member
from tests.support.waiting import wait_for


def test_from_the_lobby_through_a_game_to_a_rematch(site, open_page):
    site.deployment.computer()
    page = open_page(new_member())
    wait_for(lambda: not seating.why_unavailable())
    page.goto("/")
    page.get_by_label("Strength of the computer").select_option("Hard")
    assert_accessible(page)
    page.get_by_role("button", name="Play the computer").click()
    page.get_by_role("button", name="Ready").click()

    match = Match.objects.get()
    theirs = GamePage(page, match, 0).side(1)
    expect(theirs).to_contain_text("CPU Hard computer")
    wait_for(lambda: {*columns_of(theirs)} - {3, 4, 5, 6})
    rematch = page.get_by_role("button", name="Rematch")
    wait_for(lambda: page.keyboard.press("Space") or rematch.is_visible())
    rematch.click()
    expect(page.get_by_role("button", name="Ready")).to_be_visible()
    assert page.url.endswith(Match.objects.get(rematch_of=match).get_absolute_url())

    page.goto("/")
    expect(page.get_by_label("Strength of the computer")).to_have_value("hard")
