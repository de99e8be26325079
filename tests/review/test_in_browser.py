import json

import pytest
from playwright.sync_api import expect

from blockfall.rules.events import Resign
from tests.practice.playing import is_in, part
from tests.review.games import reviewed, short_game, short_match, short_review
from tests.support.browser import assert_accessible
from tests.support.matches import new_player, write
from tests.support.staged import under_way

pytestmark = pytest.mark.slow
ON_TOP_OF_THE_HEADING = """(mark) => {
  mark.scrollIntoView({block: "start", behavior: "instant"});
  const {x, y, width, height} = mark.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2).tagName;
}"""


def tried(page):
    """Press Try it from here, and give the position that it leads to."""
    page.get_by_role("button", name="Try it from here").click()
    is_in(page, "untimed")
    return json.loads(page.locator("#position").text_content())


def test_the_end_screen_leads_to_a_review_that_arrives_by_itself(open_page, clock):
    staged = under_way(lambda before, after: after.players[0].pieces > 5)
    page = open_page(staged.users[0])
    page.goto(staged.match.get_absolute_url())
    expect(page.locator(".duel")).to_have_attribute("data-phase", "playing")
    write(staged.match, Resign(staged.coming.t, 1))
    page.get_by_role("button", name="Review").click()
    expect(part(page, "review")).to_have_attribute("data-state", "done")
    expect(part(page, "review-note")).to_be_visible()
    accuracy = staged.match.review.document["players"][0]["accuracy"]
    expect(part(page, "accuracy-0")).to_have_text(f"{accuracy:.1f}")


def test_marks_are_on_the_chart_the_log_and_the_stack_and_can_be_tried(open_page):
    match = reviewed(short_match(new_player("Ada"), new_player("Bo")))
    marks = sorted(
        (mark for side in short_review()["players"] for mark in side["marks"]),
        key=lambda mark: mark["event"],
    )
    page = open_page()
    page.goto(match.get_absolute_url())
    expect(page.locator('.chart-lane .mark:not([data-kind="turn"])')).to_have_count(len(marks))
    expect(part(page, "turning-point")).to_contain_text("Turning point at")
    part(page, "log-filter").select_option("log-marked")
    expect(part(page, "log-rows").locator("tr:visible").first).to_contain_text(marks[0]["why"])
    assert_accessible(page)

    after_hold = next(mark for mark in marks if mark["played"]["hold"])
    for mark in marks[: marks.index(after_hold) + 1]:
        part(page, "next-mark").click()
        expect(part(page, "note")).to_contain_text(mark["why"])
    expect(page.locator("[aria-current=true]")).to_have_count(1)
    expect(part(page, "log-rows").locator("tr").nth(mark["event"])).to_have_attribute(
        "aria-current", "true"
    )
    position, judged = tried(page), after_hold["position"]
    assert position["rows"] == [row for row in judged["stack"] if row.strip(".")]
    assert position["queue"][:6] == [judged["piece"], *judged["next"]]
    assert (position["hold"], position["hold_used"]) == (judged["hold"], False)
    page.go_back()
    expect(part(page, "note")).to_contain_text(after_hold["why"])


def test_the_last_moment_gives_the_loser_s_last_piece(open_page):
    page = open_page(phone=True)
    page.goto(short_match().get_absolute_url())
    last = next(s.players[0] for s in reversed(short_game().states) if s.players[0].is_playing)
    position = tried(page)
    assert position["rows"] == [row for row in last.stack.rows if row.strip(".")]
    assert position["queue"][:9] == [last.piece, *last.preview(short_game().seed)]
    assert position["garbage"] == [[batch.lines, batch.hole] for batch in last.incoming]


def test_a_review_leaves_a_phone_s_stacks_their_width(open_page):
    player = new_player()  # Rematch is offered to them, which makes the heading tall.
    page = open_page(player.user, phone=True)
    page.goto(reviewed(short_match(player)).get_absolute_url())
    expect(part(page, "review-note")).to_be_visible()
    for seat in "01":
        stack = part(part(page, f"board-{seat}"), "stack")
        expect(stack).to_have_css("width", "150px")


def test_marks_scroll_under_the_log_s_heading(open_page):
    page = open_page()
    page.goto(reviewed(short_match()).get_absolute_url())
    assert page.locator(".log-finding .mark").first.evaluate(ON_TOP_OF_THE_HEADING) == "TH"
