"""The game in the two engines that the other tests do not drive."""

import json
import subprocess
import time

import pytest
from selenium.webdriver.common.keys import Keys

from blockfall.matches.log import load_duel
from blockfall.models import Match
from blockfall.rules.timing import COUNTDOWN_MS
from tests.support import engines, programs, staged
from tests.support.engines import KEYS, Visitor
from tests.support.matches import valid_record
from tests.support.members import new_member
from tests.support.sockets import sit
from tests.support.waiting import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.browser]

OUTAGE_SECONDS = 50
RETURN_SECONDS = 7  # What a player is given after an outage.
STRATEGY = programs.ROOT / "tests/js/support/strategy.js"


def good_keys(player):
    """Where the tests' own strategy puts the falling piece."""
    script = f"""const {{ plan }} = await import({json.dumps(STRATEGY.as_uri())});
    console.log(plan(...{json.dumps([player.stack.rows, player.piece])}).actions.join(" "));"""
    command = [programs.node(), "--input-type=module", "--eval", script]
    return [KEYS[action] for action in subprocess.check_output(command, text=True).split()]


def test_firefox_plays_a_rated_duel_against_webkit(site, clock, tmp_path):
    clock.freeze()  # However slow this machine is, no deadline passes.
    with engines.firefox(tmp_path) as gecko, engines.webkit(tmp_path) as webkit:
        both = fox, kit = [Visitor(each, site.url, new_member()) for each in (gecko, webkit)]
        for each in both:
            each.driver.get(site.url)
            each.find('[data-request="seek"] [value="true"]').click()
        match = wait_for(Match.objects.filter(seats__player__user=fox.user).first)
        for each in both:
            each.part("ready")
            each.press(Keys.ENTER)
        wait_for(lambda: load_duel(match).starts_at)
        clock.advance(COUNTDOWN_MS)
        for each in both:
            each.find('[data-phase="playing"]')

        def place(visitor, *keys):
            before = visitor.truth(match).pieces
            visitor.press(*keys)
            wait_for(lambda: visitor.truth(match).pieces > before)

        def all_see_the_truth():
            stacks = [player.stack.rows for player in load_duel(match).game.players]
            return all([each.shown_stack(0), each.shown_stack(1)] == stacks for each in both)

        for each in both:
            each.press("c")
            wait_for(lambda each=each: each.truth(match).hold)
        while not all(each.truth(match).rows for each in both):
            for each in both:
                place(each, *good_keys(each.truth(match)))
            wait_for(all_see_the_truth)
        while kit.truth(match).is_playing:
            place(kit, Keys.SPACE)
        clock.resume()

        result = valid_record(match)["result"]
        assert (result["winner"], result["reason"]) == (fox.seat(match), "top_out")
        wait_for(lambda: [each.part("result").text for each in both] == ["You won", "You lost"])


def test_firefox_is_back_in_time_after_a_long_outage(site, proxy, clock, tmp_path):
    """Its hold on new sockets runs on real time, and a second tab's failures add to it."""
    game = staged.under_way()
    with engines.firefox(tmp_path) as driver:
        fox = Visitor(driver, proxy.url, game.users[0])
        driver.get(proxy.url)
        lobby = driver.current_window_handle
        fox.part("own-game")
        driver.switch_to.new_window("window")
        driver.get(proxy.url + game.match.get_absolute_url())
        fox.find('[data-phase="playing"]')

        proxy.cut()
        fox.part("notice")
        fox.press(Keys.SPACE)
        time.sleep(OUTAGE_SECONDS)
        proxy.resume()
        wait_for(lambda: fox.truth(game.match).pieces, timeout=RETURN_SECONDS)

        driver.switch_to.window(lobby)
        with sit(site, game.match, 1) as opponent:
            opponent.send("resign")
            opponent.expect_end()
        own_game = driver.find_element("css selector", '[data-part="own-game"]')
        wait_for(lambda: not own_game.is_displayed(), timeout=20)
