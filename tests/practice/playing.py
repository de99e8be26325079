"""Plays a practice page by its keys or its touch pad."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from blockfall.rules.pieces import spawn_pose

KEYS = {
    "left": "ArrowLeft",
    "right": "ArrowRight",
    "clockwise": "ArrowUp",
    "hold": "c",
    "hardDrop": "Space",
}


def part(page, name):
    return page.locator(f'[data-part="{name}"]')


def stat(page, name):
    return page.locator(f'[data-stat="{name}"]')


def is_in(page, phase):
    expect(part(page, "practice")).to_have_attribute("data-phase", phase)


def take_the_clock(page):
    """Call before the page loads. From then on the test's clock also stamps keys and touches."""
    page.add_init_script(
        'Object.defineProperty(Event.prototype, "timeStamp", {get: () => performance.now()})'
    )
    page.clock.install(time=datetime(2030, 1, 1, tzinfo=UTC))


def stop_the_clock(page):
    now = datetime.fromtimestamp(page.evaluate("Date.now()") / 1000, UTC)
    page.clock.pause_at(now + timedelta(days=1))


def play(page, move, by_touch=False):
    """A move in JSON that needs no tuck. Time stands still, or a slow tap would repeat."""
    stop_the_clock(page)
    steps = move["x"] - spawn_pose(move["piece"]).x
    sideways = ["left" if steps < 0 else "right"] * abs(steps)
    for action in ["hold"] * move["hold"] + ["clockwise"] * move["r"] + sideways + ["hardDrop"]:
        if by_touch:
            page.locator(f'[data-action="{action}"]').tap()
        else:
            page.keyboard.press(KEYS[action])
    page.clock.resume()
