"""The embedded site, killed in the middle of a game."""

import pytest

from blockfall.live.timing.contact import WAIT_FOR_LOST_MS
from tests.support import sockets
from tests.support.deployment import Deployment
from tests.support.matches import new_match, players_of, start, valid_record


def test_a_short_outage_resumes_a_game_and_a_long_one_voids_it(shared_db, clock, tmp_path):
    with Deployment(tmp_path) as deployment:
        server = deployment.serve()
        resumed = start(new_match())
        swallowed = start(new_match(), ago_ms=12_000)
        with sockets.sit(server, resumed, 0) as before, sockets.sit(server, swallowed, 0):
            before.hold()
            before.place()
            server.kill()
        clock.advance(8000, outage=True)
        server.start()

        with sockets.sit(server, resumed, 0) as after:
            assert (after.me, after.state["next"]) == (before.me, before.state["next"])
            assert after.place()["event"]["t"] == 8000
        clock.advance(WAIT_FOR_LOST_MS)  # The other game's process might only have stalled.
        assert valid_record(swallowed)["result"] == {"winner": None, "reason": "void", "t": 16_500}
        assert [player.rated_games for player in players_of(swallowed)] == [0, 0]


@pytest.mark.parametrize("first_back", [0, 1])
def test_a_game_is_void_before_either_player_is_seated_again(
    shared_db, clock, tmp_path, first_back
):
    """A move that counted as made before the deadline would leave the other no time at all."""
    with Deployment(tmp_path) as deployment:
        clock.freeze()
        server, match = deployment.serve(), start(new_match())
        with sockets.sit(server, match, 0), sockets.sit(server, match, 1):
            server.kill()
        clock.advance(25_000, outage=True)
        server.start()

        with sockets.sit(server, match, first_back) as socket:
            assert socket.state["end"]["reason"] == "void"
        assert valid_record(match)["result"] == {"winner": None, "reason": "void", "t": 16_500}
