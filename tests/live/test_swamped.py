"""A game's clock cannot see input that waits to be parsed, so a player's must not wait."""

import pytest

from tests.support import sockets
from tests.support.deployment import SERVER_VARIABLE, Deployment
from tests.support.matches import new_match, start


@pytest.mark.parametrize("server", ["daphne", "uvicorn"])
def test_a_player_is_heard_while_everybody_else_waits(shared_db, clock, tmp_path, server):
    variables = {"DJANGO_SETTINGS_MODULE": "tests.live.swamped_settings", SERVER_VARIABLE: server}
    with Deployment(tmp_path, **variables) as deployment:
        site, match = deployment.web(), start(new_match())
        with sockets.watch(site, match) as watcher, sockets.sit(site, match, 0) as player:
            watcher.send("ping", id=1)
            player.round_trip()
            player.send("resign")
            assert watcher.expect_end()["reason"] == "resignation"
            assert "pong" not in [message["type"] for message in watcher.heard]
