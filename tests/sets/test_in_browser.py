import pytest
from playwright.sync_api import expect

from blockfall.models import MatchSet
from tests.support.contest_pages import assert_fit, button, get_ready, part, top_out
from tests.support.matches import new_player

pytestmark = pytest.mark.slow


def test_a_set_is_played_to_its_end_with_no_click_but_ready(open_page):
    ann, ben = new_player("ann"), new_player("ben")
    pages = first, second = open_page(ann.user), open_page(ben.user, phone=True)
    for page in pages:
        page.goto("/")
    first.get_by_label("Member to challenge").fill("ben")
    first.get_by_label("One game or a set").select_option("2")
    button(first.locator(".lobby-friend"), "Challenge").click()
    expect(part(second, "challenges")).to_contain_text("First to 2")
    button(second, "Accept").click()
    watcher = open_page()
    watcher.goto(get_ready(pages, ann).get_absolute_url())
    top_out(second)
    expect(button(first, "Rematch")).to_be_hidden()

    last = get_ready(pages, ann)
    watcher.wait_for_url(f"**{last.get_absolute_url()}")
    for page in (*pages, watcher):
        expect(page.locator(".side .side-wins")).to_have_text(["1/2", "0/2"])
    top_out(second)
    for page in (*pages, watcher):
        expect(part(page, "set-status")).to_have_text("\u2068ann\u2069 wins the set.")
        expect(page.locator(".side .side-wins")).to_have_text(["2/2", "0/2"])
    expect(button(first, "Rematch")).to_be_visible()
    assert_fit(first, "set-end")
    assert_fit(second, "set-end-phone")
    second.get_by_role("link", name="First to 2").click()
    expect(second.locator(".set-sides b")).to_have_text("2 \N{EN DASH} 0")
    assert_fit(second, "set-page")
    assert MatchSet.objects.get().matches.count() == 2
