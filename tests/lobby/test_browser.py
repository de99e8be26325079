import re

from playwright.sync_api import expect

from tests.support.matches import new_player

GAME = re.compile(r"/games/\d+/$")


def test_pair(open_page):
    pages = [open_page(new_player().user) for _ in range(2)]
    for page in pages:
        page.goto("/")
        page.get_by_role("button", name="Play rated").click()
    for page in pages:
        expect(page).to_have_url(GAME)
