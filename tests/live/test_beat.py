"""With no page open it is Celery beat, and nothing else, that ends a game."""

from redis import Redis

from blockfall.models import Match
from blockfall.rules.events import Ready
from tests.support import sockets
from tests.support.deployment import Deployment
from tests.support.matches import new_match, players_of, start, valid_record, write
from tests.support.waiting import wait_for


def test_beat_ends_abandoned_and_forfeited_games(shared_db, redis_server, clock, tmp_path):
    with Deployment(tmp_path, REDIS_URL=redis_server.url) as deployment:
        deployment.worker()
        web = deployment.web()
        deserted, half_ready, unready = start(new_match()), new_match(), new_match()
        write(half_ready, Ready(0, 0))
        clock.advance(63_000)

        # The worker waits for tasks, and the web process clocks a game that has a page open.
        with Redis.from_url(redis_server.url) as redis:
            wait_for(lambda: any(client["cmd"] == "brpop" for client in redis.client_list()))
        attended = start(new_match())
        with sockets.sit(web, attended, 0) as socket:
            clock.advance(60_000)
            assert socket.expect_end()["reason"] == "abandoned"
        assert Match.objects.unfinished().count() == 3

        deployment.beat()
        assert [valid_record(match)["result"] for match in (deserted, half_ready, unready)] == [
            {"winner": None, "reason": "abandoned", "t": 60_000},
            {"winner": 0, "reason": "forfeit", "t": 0},
            {"winner": None, "reason": "abandoned", "t": 0},
        ]
    assert [round(player.rating) for player in players_of(half_ready)] == [1741, 1259]
    assert [player.rated_games for player in players_of(deserted)] == [0, 0]
