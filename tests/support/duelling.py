"""A whole duel through the pages alone, for sites whose database the test cannot reach."""

import re
from urllib.parse import urljoin

from playwright.sync_api import expect

from blockfall.record.verifying import verify
from tests.support.members import PASSWORD
from tests.support.waiting import wait_for


def sign_up(page, name):
    page.goto("/accounts/signup/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    expect(page.get_by_role("button", name="Play rated")).to_be_visible()
    return page


def play_a_short_duel(loser, winner):
    """From the lobby: pair, get ready, and drop one player's pieces until they top out."""
    for page in (loser, winner):
        page.get_by_role("button", name="Play rated").click()
    return top_out(loser, winner)


def top_out(loser, winner):
    """The first rated game of two who have been called to it, in any language. Gives its record."""
    for page in (loser, winner):
        page.wait_for_url(re.compile(r"/games/\d+/$"))
        page.locator("[data-part=ready]").click()
    _drop_until_out(loser)
    expect(winner.locator("[data-part=end-card]")).to_contain_text("1741")
    record = loser.evaluate(
        "(url) => fetch(url).then((answer) => answer.json())", urljoin(loser.url, "record.json")
    )
    assert verify(record).as_json()["valid"]
    assert record["result"]["reason"] == "top_out"
    return record


def meet_the_computer(page):
    """From the lobby: start a game against the computer, and see it begin."""
    # The lobby offers the computer once its process has reported in.
    wait_for(lambda: page.reload() and not page.locator("#computer-notice").count())
    page.get_by_role("button", name="Play the computer").click()
    page.get_by_role("button", name="Ready").click()
    expect(page.locator("[data-part=duel]")).to_have_attribute("data-phase", "playing")


def play_an_arena(organiser, other):
    """Two members make and join one, and the organiser loses its first game."""
    organiser.goto("/tournaments/new/")
    organiser.locator("[name=name]").fill("Club night")
    organiser.locator("[name=starts_in]").fill("0")
    organiser.get_by_role("button", name="Create tournament").click()
    organiser.wait_for_url(re.compile(r"/tournaments/\d+/$"))
    arena = organiser.url
    other.goto(arena)
    for page in (organiser, other):
        page.get_by_role("button", name="Join", exact=True).click()
    for page in (organiser, other):
        page.wait_for_url(re.compile(r"/games/\d+/$"))
        page.locator("[data-part=ready]").click()
    _drop_until_out(organiser)
    found = organiser.request.get(arena.replace("/tournaments", "/api/tournaments")).json()
    assert [row["points"] for row in found["standings"]] == [2, 0]


def _drop_until_out(page):
    def drop_a_piece():
        page.keyboard.press("Space")
        return page.locator("[data-part=end-card]").is_visible()

    wait_for(drop_a_piece)
