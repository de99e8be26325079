from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.look.hosts import THEME, add_styles, host_with, main_pages
from tests.matches.stored import stored_game
from tests.support.browser import assert_accessible
from tests.support.game_page import READ_TILES
from tests.support.staged import under_way
from tests.support.waiting import wait_for

PROPERTY = "(element, name) => getComputedStyle(element).getPropertyValue(name)"
FIXED = "#club-header { position: fixed; inset: 0 0 auto; z-index: 1030; height: 150px }"
HEADERS = {
    "in the flow": "#club-header { height: 150px } main { padding-top: 20px }",
    "sticky": "#club-header { position: sticky; top: 0; z-index: 1020; height: 150px }",
    "fixed": FIXED + "body { padding-top: 150px }",
    "fixed, with no room left for it": FIXED,
    "fixed above everything": FIXED + "#club-header { z-index: 99999 }",
    "nearly all of the window": "#club-header { height: 600px }",
}
# Whether its top and its foot are both in the window, with nothing of the host's over them.
IS_IN_SIGHT = """(element) => {
  const { left, width, top, bottom } = element.getBoundingClientRect();
  const hits = [top + 1, bottom - 1].map((y) => document.elementFromPoint(left + width / 2, y));
  return bottom - top > 20 && hits.every((hit) => hit?.closest(".blockfall"));
}"""
# What frameworks do to plain elements, and to the one class that Bootstrap shares with the app.
RESET = """
h1, h2, h3, dt, th { color: #e0e; font: 500 3rem cursive; }
p, ul, dl, dd, figure { margin: 3rem; text-transform: uppercase; }
a, code, kbd, label { color: #e0e; opacity: 0.5; }
legend { float: left; width: 100%; }
input, select, button, td { border: 9px dotted; letter-spacing: 1em; }
.badge { padding: 1em; color: #fff; line-height: 1; }
"""
LOOKS = """(all) => all.map((one) => {
  const { color, font, opacity, margin, float, border, padding } = getComputedStyle(one);
  return [one.tagName, one.className, color, font, opacity, margin, float, border, padding].join();
})"""


@pytest.fixture(scope="module")
def url(shared_db, tmp_path_factory):
    with host_with(THEME, tmp_path_factory.mktemp("host")) as url:
        yield url


def value(page, selector, name):
    return page.locator(selector).first.evaluate(PROPERTY, name)


def test_a_still_board_follows_the_readers_scheme_and_the_host_keeps_its_properties(url, visitors):
    page = visitors.open(url, color_scheme="dark")
    page.goto(stored_game("several-batches-rise").get_absolute_url())
    page.get_by_label("To the end").click()
    canvas = page.locator('[data-part="stack"]').first.element_handle()

    def tiles():
        """Only those in the style sheet's present colours."""
        return Counter("".join(page.evaluate(READ_TILES, [canvas, 10, 20])).replace(".", ""))

    in_the_dark = wait_for(tiles)
    assert value(page, ".blockfall", "background-color") == "rgb(11, 12, 15)"
    page.emulate_media(color_scheme="light")
    expect(page.locator(".blockfall")).to_have_css("background-color", "rgb(255, 255, 255)")
    wait_for(lambda: tiles() == in_the_dark)
    assert value(page, "select", "color-scheme") == "light"
    assert value(page, "h1", "font-family") == "Georgia, serif"
    assert value(page, ".button.primary", "background-color") == "rgb(13, 110, 253)"
    assert [value(page, "main", name) for name in ("--text", "--page")] == ["#102030", ""]

    page.goto("/rules/")
    assert value(page, '[data-paint="page"]', "fill") == "rgb(255, 255, 255)"
    assert value(page, '[data-paint="ghost"][data-letter="O"]', "stroke") == "rgb(168, 133, 0)"


@pytest.mark.slow
@pytest.mark.parametrize("phone", [False, True])
def test_a_game_fits_under_any_header(url, visitors, clock, phone):
    staged = under_way()
    replay = stored_game("several-batches-rise").get_absolute_url()
    page = visitors.open(url, staged.users[0], phone=phone)
    games = {staged.match.get_absolute_url(): ".duel-bar", "/solo/": ".solo-buttons"}
    for path, buttons in (games | {replay: ".viewer-buttons"}).items():
        page.goto(path)
        parts = page.locator(f".board-well, .pad:visible, {buttons}").all()
        for name, css in HEADERS.items():
            # The header changes while the page is open, as when a banner is closed.
            page.evaluate(
                """(css) => {
                  scrollTo(0, 0);
                  document.adoptedStyleSheets = [new CSSStyleSheet()];
                  document.adoptedStyleSheets[0].replaceSync(css);
                  dispatchEvent(new Event("resize"));
                }""",
                css,
            )
            # A replay is part of a longer page, whose heading fills half of a phone.
            if path == replay and (phone or name == "nearly all of the window"):
                page.locator(".viewer-stage").evaluate("(stage) => stage.scrollIntoView()")
            assert [part for part in parts if not part.evaluate(IS_IN_SIGHT)] == [], (path, name)


@pytest.mark.slow
def test_a_game_follows_a_header_that_grows(url, visitors):
    page = visitors.open(url)
    page.goto("/solo/")
    page.locator("#club-header").evaluate("(header) => { header.style.height = '200px'; }")
    expect(page.locator(".solo")).to_have_css("height", "600px")


@pytest.mark.slow
def test_the_main_pages_can_be_read_in_light_and_shrug_off_a_reset(url, visitors, clock):
    clock.freeze()
    user, paths = main_pages()
    page = visitors.open(url, user, color_scheme="light", reduced_motion="reduce")
    add_styles(page, RESET)
    for name, path in paths.items():
        assert page.goto(path).ok
        assert_accessible(page)
        with_it, without = page.evaluate(f"""() => {{
          const all = [...document.querySelectorAll(".blockfall *")];
          const before = ({LOOKS})(all);
          document.querySelector('[href$="after.css"]').sheet.disabled = true;
          return [before, ({LOOKS})(all)];
        }}""")
        assert set(with_it) - set(without) == set(), name


@pytest.mark.slow
def test_a_host_without_a_theme_keeps_the_properties_that_it_set(shared_db, visitors, tmp_path):
    with host_with("", tmp_path) as url:
        page = visitors.open(url)
        page.goto("/rules/")
        assert value(page, "h1", "color") == "rgb(231, 234, 240)"
        assert value(page, ".lesson-index a", "color") == "rgb(232, 163, 61)"
        assert value(page, "main", "color") == "rgb(16, 32, 48)"
        for selector in (":root", "body", ".blockfall"):
            add_styles(page, f"{selector} {{ --page: #fff; --accent: #800000; --font: serif }}")
            page.reload()
            assert value(page, ".blockfall", "background-color") == "rgb(255, 255, 255)"
            assert value(page, ".button.primary", "background-color") == "rgb(128, 0, 0)"
            assert value(page, "h1", "font-family") == "serif"
            assert value(page, "h1", "color") == "rgb(231, 234, 240)"
