"""What a screen does to a page: it sleeps, loses its canvases, is small, or has an old browser."""

import pytest
from playwright.sync_api import expect

from blockfall.computer import seating
from blockfall.models import Offer
from blockfall.rules.events import Ready
from blockfall.rules.timing import COUNTDOWN_MS
from tests.support import staged
from tests.support.contest_pages import look
from tests.support.game_page import GamePage, next_frame
from tests.support.games import random_game
from tests.support.matches import new_match, new_player, played_match, write
from tests.support.members import new_member
from tests.support.sockets import sit
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow

# A headless browser has no screen to keep on. Like a real lock, this one ends with a hidden tab.
WAKE_LOCK = """
window.locks = [];
navigator.wakeLock.request = async () => {
  const lock = { released: false, release: async () => { lock.released = true; } };
  return locks[locks.push(lock) - 1];
};
window.setHidden = (value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  if (value) for (const lock of locks) lock.released = true;
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
};
"""
PICTURES = "[...document.querySelectorAll('canvas')].map((canvas) => canvas.toDataURL())"
# What the HTML standard has a browser do: a restored context is blank, with its state reset.
LOSE_CANVASES = """() => {
  for (const canvas of document.querySelectorAll("canvas")) {
    const isRestored = canvas.dispatchEvent(new Event("contextlost", { cancelable: true }));
    canvas.getContext("2d").reset();
    if (isRestored) canvas.dispatchEvent(new Event("contextrestored"));
  }
}"""
SMALL_TARGETS = """(root) => [...root.querySelectorAll("a, button, select, input, tbody tr")]
  .filter((each) => each.checkVisibility({ visibilityProperty: true }))
  .filter((each) => !each.closest("[inert], td"))
  .map((each) => [each.outerHTML.slice(0, 120), each.getBoundingClientRect()])
  .filter(([, box]) => Math.min(box.width, box.height) < 43.9)
  .map(([html, box]) => `${box.width} x ${box.height}: ${html}`)"""
CUT_NAMES = """() => [...document.querySelectorAll(".side-name bdi")]
  .filter((name) => name.scrollWidth > name.clientWidth).map((name) => name.textContent)"""


@pytest.fixture(scope="module")
def finished(site):
    return played_match(random_game(3))


def test_the_screen_stays_on_just_while_there_is_something_to_see(open_page, site, clock, finished):
    page = open_page(new_member())
    page.add_init_script(WAKE_LOCK)

    def holds(count):
        wait_for(lambda: page.evaluate("locks.filter((lock) => !lock.released).length") == count)

    page.goto("/")
    page.get_by_role("button", name="Casual").click()
    holds(1)
    page.evaluate("setHidden(true)")
    holds(0)
    page.evaluate("setHidden(false)")
    holds(1)
    page.get_by_role("button", name="Cancel").click()
    holds(0)

    page.goto("/solo/")
    holds(1)
    page.locator('[data-part="pause"]').click()
    holds(0)

    page.goto(finished.get_absolute_url())
    for count in (1, 0):
        page.locator('[data-action="toggle"]').click()
        holds(count)

    game = staged.under_way()
    GamePage(page, game.match, 0).open()
    holds(1)
    with sit(site, game.match, 1) as player:
        player.send("resign")
        holds(0)


def test_canvases_that_the_browser_dropped_are_painted_again(open_page, clock, finished):
    game = staged.under_way(lambda before, _: before.players[0].incoming)
    page = open_page(game.users[0], reduced_motion="reduce")

    def comes_back():
        next_frame(page)
        # In one task, so that no piece falls between the two pictures.
        before, after = page.evaluate(f"[{PICTURES}, (({LOSE_CANVASES})(), {PICTURES})]")
        assert len(set(before)) > 3
        assert after == before

    for path in ("/solo/", "/controls/", finished.get_absolute_url()):
        page.goto(path)
        comes_back()
    player = GamePage(page, game.match, 0).open()
    comes_back()
    clock.resume()
    wait_for(lambda: player.press("Space") or player.part("blocked").is_visible())
    comes_back()


@pytest.mark.parametrize("locale", ["en", "fr"])
def test_the_tallest_end_card_fits_a_phone_and_a_laptop(open_page, clock, locale):
    game = staged.under_way()
    page = open_page(game.users[1], phone=True, locale=locale)
    player = GamePage(page, game.match, 1).open()
    clock.resume()
    wait_for(lambda: player.press("Space") or player.part("blocked").is_visible())
    card = player.part("end-card")
    expect(card.locator(".ready-seats li").first).to_contain_text(game.users[1].username)
    for width, height in (375, 667), (1280, 720):
        page.set_viewport_size({"width": width, "height": height})
        next_frame(page)
        look(page, f"end-{locale}-{width}")
        assert card.evaluate("(card) => card.scrollHeight - card.clientHeight") == 0


@pytest.mark.parametrize(("width", "height"), [(320, 568), (640, 360)])
def test_on_a_phone_a_finger_fits_every_control_and_the_computer_has_a_name(
    open_page, clock, finished, width, height
):
    clock.freeze()
    member = new_player()
    match = new_match(member, seating.player_at("medium"), rated=False)
    page = open_page(member.user, phone=True, viewport={"width": width, "height": height})

    def check(page=page):
        faults.extend(page.locator("main").evaluate(SMALL_TARGETS) + page.evaluate(CUT_NAMES))
        assert page.evaluate("document.documentElement.scrollWidth") == width

    faults = []
    player = GamePage(page, match, 0).open("ready")
    check()
    write(match, Ready(0, 0), Ready(0, 1))
    clock.advance(COUNTDOWN_MS)
    player.wait_for_phase("playing")
    check()
    watcher = open_page(phone=True, viewport=page.viewport_size)
    GamePage(watcher, match, 0).open()
    check(watcher)
    player.part("resign").tap()
    check()
    player.part("confirm-resign").tap()
    player.wait_for_phase("over")
    check()
    for path in ("/solo/", finished.get_absolute_url()):
        page.goto(path)
        check()
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("lacking", ["round(", pytest.param(":has(", marks=pytest.mark.slow)])
def test_an_old_browser_is_told_so_and_gets_into_no_game(open_page, clock, lacking):
    member = new_player()
    page = open_page(member.user)
    page.add_init_script(f"CSS.supports = (...asked) => !asked.join().includes('{lacking}')")
    page.goto("/")
    warning = page.get_by_role("alert").filter(has_text="too old")
    expect(warning).to_contain_text("Chrome or Edge 125")
    page.get_by_role("button", name="Play rated").click()
    expect(warning).to_be_focused()
    assert not Offer.objects.filter(player=member).exists()

    page.goto("about:blank")  # Or the lobby, which is called to the match, races the test there.
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    page.goto(new_match(member).get_absolute_url())
    next_frame(page)
    expect(warning).to_be_in_viewport()
    assert sockets == []
