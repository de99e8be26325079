"""Firefox and WebKit as the system has them, driven by Selenium."""

import os
from contextlib import contextmanager

from django.conf import settings
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from blockfall.matches.log import load_duel
from tests.support import programs
from tests.support.game_page import READ_TILES
from tests.support.members import session_key
from tests.support.processes import Process
from tests.support.waiting import wait_for

KEYS = {"left": Keys.LEFT, "right": Keys.RIGHT, "clockwise": Keys.UP, "hardDrop": Keys.SPACE}

# Each driver is named by its path, so Selenium Manager never runs. If it did, it would stay home.
os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")


@contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = str(programs.firefox())
    options.add_argument("-headless")
    # As people have it, whatever a driver's profile may prefer.
    options.set_preference("network.websocket.delay-failed-reconnects", True)
    service = webdriver.FirefoxService(
        str(programs.geckodriver()), log_output=str(folder / "firefox.log")
    )
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit(folder):
    """WebKitGTK has no headless mode, so it gets a display of its own."""
    program = programs.webkit_driver()
    number = folder / "display"
    with number.open("w") as file:
        descriptor = file.fileno()
        args = [programs.xvfb(), "-displayfd", descriptor, "-screen", "0", "1280x900x24"]
        with Process([*args, "-nolisten", "tcp"], folder / "xvfb.log", pass_fds=[descriptor]):
            wait_for(lambda: number.read_text().endswith("\n"))
            display = {"DISPLAY": f":{number.read_text().strip()}", "GDK_BACKEND": "x11"}
            service = webdriver.WebKitGTKService(
                str(program), log_output=str(folder / "webkit.log"), env=os.environ | display
            )
            with webdriver.WebKitGTK(service=service) as driver:
                yield driver


class Visitor:
    """A member at one of those browsers."""

    def __init__(self, driver, url, user):
        self.driver, self.user = driver, user
        driver.get(f"{url}/rules/")
        driver.add_cookie({"name": settings.SESSION_COOKIE_NAME, "value": session_key(user)})

    def find(self, selector):
        """The element, once it is shown and enabled."""

        def usable():
            found = self.driver.find_elements(By.CSS_SELECTOR, selector)
            return next((each for each in found if each.is_displayed() and each.is_enabled()), None)

        return wait_for(usable, what=selector)

    def part(self, name):
        return self.find(f'[data-part="{name}"]')

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def seat(self, match):
        return match.seats.get(player__user=self.user).number

    def truth(self, match):
        return load_duel(match).game.players[self.seat(match)]

    def shown_stack(self, seat):
        canvas = self.find(f'[data-part="side-{seat}"] [data-part="stack"]')
        script = f"return ({READ_TILES})([arguments[0], 10, 20])"
        return tuple(self.driver.execute_script(script, canvas))
