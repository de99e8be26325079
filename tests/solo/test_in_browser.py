"""The solo game on the site and from a file, with the browser's clock and chance in our hands."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from blockfall.models import Player
from blockfall.rules.seed import Seed
from tests.support.browser import assert_accessible
from tests.support.matches import new_player

# A seed of 32 like bytes whose first three pieces, laid flat, fill the bottom row.
BYTE = next(n for n in range(256) if set(Seed(f"{n:02x}" * 32).bag(0)[:3]) == set("IJL"))
SHIFTS = {"I": [], "J": ["ArrowLeft"] * 3, "L": ["ArrowRight"] * 4}
ONE_ROW = [key for p in Seed(f"{BYTE:02x}" * 32).bag(0)[:3] for key in (*SHIFTS[p], "Space")]
ONE_ROW_SCORE = 3 * 18 * 2 + 100
FRAME_MS = 20
PAINTED_WIDTH = """([name, row]) => {
  const canvas = document.querySelector(`.solo [data-part=${name}]`);
  const y = (canvas.height * row) / 20;
  const { data } = canvas.getContext("2d").getImageData(0, y, canvas.width, 1);
  return data.filter((value, i) => i % 4 === 3 && value === 255).length / canvas.width;
}"""


class Solo:
    def __init__(self, page, address="/solo/"):
        self.page = page
        page.add_init_script(f"crypto.getRandomValues = (bytes) => bytes.fill({BYTE})")
        began = datetime(2030, 1, 1, tzinfo=UTC)
        page.clock.install(time=began)
        page.clock.pause_at(began + timedelta(days=1))
        page.goto(address)
        self.wait(FRAME_MS)

    def wait(self, ms):
        self.page.clock.run_for(ms)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.wait(FRAME_MS)

    def shows(self, **stats):
        for name, value in stats.items():
            expect(self.page.locator(f"[data-stat={name}]")).to_have_text(str(value))

    def is_in(self, phase):
        expect(self.page.locator(".solo")).to_have_attribute("data-phase", phase)

    def painted(self, canvas, row):
        """The share of a line across the stack, `row` cells down, that is fully covered."""
        return self.page.evaluate(PAINTED_WIDTH, [canvas, row])


def play_to_the_end(solo):
    solo.shows(score=0, rows=0, level=1)
    solo.press(*ONE_ROW)
    solo.shows(score=ONE_ROW_SCORE, rows=1, level=1)
    solo.wait(300)
    solo.press(*["Space"] * 20)
    score = solo.page.locator("[data-stat=score]").inner_text()
    card = solo.page.get_by_role("region", name="Game over")
    words = f"Game over Your best yet Score {score} Rows 1 Level 1 Play again R"
    assert " ".join(card.inner_text().split()).startswith(words)
    solo.press("r")
    expect(card).to_be_hidden()
    solo.shows(score=0, rows=0, best=score)
    solo.page.reload()
    solo.wait(FRAME_MS)
    solo.shows(score=0, best=score)


def test_a_visitor_plays_a_game_and_the_best_score_stays(open_page):
    solo = Solo(open_page())
    play_to_the_end(solo)
    solo.page.clock.resume()
    assert_accessible(solo.page)


def test_a_cleared_row_shrinks_away_before_the_next_piece(open_page):
    solo = Solo(open_page())
    solo.press(*ONE_ROW)
    solo.wait(100)
    early = solo.painted("piece", 19.5)
    solo.wait(130)
    assert early > 0.7 > solo.painted("piece", 19.5) > 0.1
    assert solo.painted("piece", 1.5) == 0
    solo.wait(100)
    assert solo.painted("piece", 1.5) > 0.15


def test_the_key_and_hiding_the_tab_both_pause(open_page):
    solo = Solo(open_page())
    solo.press("p", "Space")
    expect(solo.page.get_by_role("region", name="Paused")).to_be_visible()
    solo.page.clock.fast_forward(600_000)
    solo.press("p")
    solo.is_in("playing")
    solo.page.evaluate("""() => {
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }""")
    solo.is_in("paused")
    solo.page.clock.fast_forward(600_000)
    solo.page.get_by_role("button", name="Resume").click()
    solo.press("Space")
    solo.shows(score=36)  # The first piece, from the very top.


@pytest.mark.parametrize("size", [(360, 640), (740, 360)])
def test_a_phone_shows_all_of_it_and_plays_by_touch(open_page, size):
    solo = Solo(open_page(phone=True, viewport=dict(zip(("width", "height"), size, strict=True))))
    for shown in (".board", ".pad-moves", ".pad-turns", ".solo-buttons"):
        expect(solo.page.locator(shown)).to_be_in_viewport(ratio=0.99)
    solo.page.get_by_role("img", name="Hard drop").tap()
    solo.page.get_by_role("button", name="Pause").tap()
    solo.wait(FRAME_MS)
    solo.shows(score=36)
    solo.is_in("paused")


def test_a_gamepad_plays_and_pauses(open_page):
    page = open_page()
    page.add_init_script("""
      window.down = -1;
      const buttons = () => Array.from({ length: 16 }, (_, n) => ({ pressed: n === window.down }));
      navigator.getGamepads = () => [{ buttons: buttons(), axes: [0, 0] }];
    """)
    solo = Solo(page)
    for button in (12, 9):
        page.evaluate(f"window.down = {button}")
        solo.wait(2 * FRAME_MS)
    solo.shows(score=36)
    solo.is_in("paused")


def test_the_download_plays_from_disk_with_a_members_keys_and_no_network(open_page, tmp_path):
    member = new_player("Downloader")
    Player.objects.filter(pk=member.pk).update(controls={"keys": {"softDrop": ["KeyS"]}})
    page = open_page(member.user)
    page.goto("/solo/")
    expect(page.locator("[data-keys=softDrop]")).to_have_text("S")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download to play offline").click()
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)
    assert not re.search(r"Downloader|csrf|https?:|/static/", file.read_text())

    offline, asked = open_page(offline=True), set()
    offline.on("request", lambda request: asked.add(request.url))
    solo = Solo(offline, file.as_uri())
    expect(offline.locator("body")).to_have_css("background-color", "rgb(11, 12, 15)")
    play_to_the_end(solo)
    solo.press("s")
    solo.shows(score=1)
    assert {address for address in asked if not address.startswith("data:")} == {file.as_uri()}
