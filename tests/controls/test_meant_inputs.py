"""On the pages that take keys, only a meant input acts, and a forbidden API stops nothing."""

from playwright.sync_api import expect

from blockfall.models import Player
from tests.matches.stored import stored_game
from tests.solo.test_in_browser import Solo
from tests.support import staged
from tests.support.game_page import GamePage
from tests.support.members import new_member

THROWING_APIS = """
const refuse = function () { throw new DOMException("Forbidden", "SecurityError"); };
for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get: refuse });
}
window.AudioContext = navigator.keyboard.getLayoutMap = refuse;
"""


def drop_with_enter(user):
    controls = {"keys": {"hardDrop": ["Enter"]}}
    Player.objects.filter(pk=Player.objects.for_user(user).pk).update(controls=controls)
    return user


def forbid_features(route):
    response = route.fetch()
    policy = {"permissions-policy": "gamepad=(), keyboard-map=(), screen-wake-lock=()"}
    route.fulfill(response=response, headers=response.headers | policy)


def test_a_duel_plays_with_optional_apis_forbidden_and_enter_does_not_resign(open_page, clock):
    game = staged.under_way()
    page = open_page(drop_with_enter(game.users[0]))
    page.add_init_script(THROWING_APIS)
    # Chromium takes a page that a test has rewritten for one from the internet.
    page.context.grant_permissions(["local-network-access"])
    page.route(lambda url: url.endswith(f"/{game.match.pk}/"), forbid_features)
    player = GamePage(page, game.match, 0).open()
    assert not page.evaluate("document.featurePolicy.allowsFeature('gamepad')")
    page.get_by_role("button", name="Resign").click()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    player.place("Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_enter_drops_after_a_click_on_restart_and_unplugging_pauses(open_page):
    solo = Solo(open_page(drop_with_enter(new_member())))
    solo.page.get_by_role("button", name="Restart").click()
    solo.press("Enter")
    solo.shows(score=36)
    solo.press("Shift+Tab", "Tab", "Enter")
    solo.shows(score=0)
    solo.page.evaluate("dispatchEvent(new Event('gamepaddisconnected'))")
    solo.is_in("paused")


def test_the_touch_pad_ignores_other_mouse_buttons_and_lets_go_on_blur(open_page):
    solo = Solo(open_page(phone=True))
    page = solo.page
    page.get_by_role("img", name="Hard drop").click(button="right")
    page.get_by_role("img", name="Move left").hover()
    page.mouse.down()
    expect(page.locator(".pad .pressed")).to_have_count(1)
    page.evaluate("dispatchEvent(new Event('blur'))")
    expect(page.locator(".pad .pressed")).to_have_count(0)
    solo.shows(score=0)


def test_a_replays_keys_ignore_repeats_modifiers_and_the_last_clicked_button(open_page):
    page = open_page()
    page.goto(stored_game("one-walks-away", ["Ada", "Bo"]).get_absolute_url())
    time = page.locator('[data-part="time"]')
    page.get_by_role("button", name="To the start").click()
    page.keyboard.press("Shift+End")
    for fields in ({}, {"key": "End", "isComposing": True}, {"key": "д", "code": "KeyL"}):
        page.evaluate("(e) => document.dispatchEvent(new KeyboardEvent('keydown', e))", fields)
    expect(time).to_have_text("0:05.0")
    for _ in range(2):
        page.keyboard.down("Space")
    page.keyboard.up("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
