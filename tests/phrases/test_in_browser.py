import pytest
from playwright.sync_api import expect

from blockfall.models import Player
from tests.lobby.scenes import player_with, resign
from tests.support.browser import assert_accessible
from tests.support.contest_pages import look
from tests.support.game_page import GamePage
from tests.support.matches import new_match
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow


def test_phrases_go_both_ways_before_and_after_a_game_until_they_are_muted(open_page, clock):
    ann, ben = player_with(name="<i>$& ann"), player_with(name="ben")
    match = new_match(ann, ben)

    def press(game, name):
        game.page.get_by_role("button", name=name).click()

    def heard(game, moment):
        return game.part(f"phrases-{moment}").locator('[data-part="heard"]')

    first = GamePage(open_page(ann.user), match, 0).open("ready")
    with first.page.expect_response("**/say/"):
        press(first, "Good luck")
    second = GamePage(open_page(ben.user, phone=True), match, 1).open("ready")
    expect(heard(second, "before")).to_have_text("\u2068<i>$& ann\u2069: Good luck")
    place = first.part("ready").bounding_box()
    press(second, "Thanks")
    expect(heard(first, "before")).to_contain_text("Thanks")
    assert first.part("ready").bounding_box() == place
    assert_accessible(second.page)
    look(first.page, "phrases-before"), look(second.page, "phrases-before-phone")

    resign(match, 1)
    expect(first.part("end-seeker")).to_contain_text("Nobody else")  # The lobby's socket is open.
    press(second, "Well played")
    expect(heard(first, "after")).to_contain_text("Well played")
    look(first.page, "phrases-after"), look(second.page, "phrases-after-phone")
    press(first, "Mute phrases")
    expect(heard(first, "after")).to_be_empty()
    wait_for(lambda: (Player.objects.get(pk=ann.pk).controls or {}).get("mutePhrases"))
    press(first, "Unmute phrases")
    expect(heard(first, "after")).to_contain_text("Well played")
