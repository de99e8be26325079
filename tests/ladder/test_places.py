"""What earns a place on the ladder, and in the week's and the month's results."""

from datetime import UTC, date, datetime
from importlib import import_module
from itertools import combinations
from random import Random
from statistics import fmean
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from blockfall.clock import to_ms
from blockfall.ladder import ranking
from blockfall.ladder.rebuild.running import rebuild
from blockfall.models import Player
from blockfall.rules.events import Reason
from blockfall.scoring.ladder import Entry
from blockfall.staff import moderation
from tests.ladder.results import FOUGHT, finished, stored
from tests.players.people import text_of
from tests.staff.ladder import BECAUSE, everything, fresh, populated, resign
from tests.support import farming, ladder
from tests.support.games import Style, random_game
from tests.support.matches import new_match, new_player, played_match

pytestmark = pytest.mark.django_db

DAY_MS = 24 * 60 * 60 * 1000
FORFEIT = farming.forfeited(Random(0))
DRAWN = FOUGHT._replace(reason=Reason.BOTH_TOP_OUT, winner=None)


def players(*names):
    return [new_player(name) for name in names]


def series(first, second, wins, losses=0):
    pairs = [(first, second)] * wins + [(second, first)] * losses
    return [finished(*pair) for pair in Random(0).sample(pairs, len(pairs))]


def names(listed):
    return [player.name for player in listed]


def test_a_round_robin_of_twelve_is_ranked_alike_on_every_page(client):
    club = players(*(f"p{n}" for n in range(12)))
    for pair in Random(1).sample(list(combinations(club, 2)), 66):
        finished(*pair)
    rows = client.get("/api/ladder/").json()["results"]
    board = text_of(client.get("/leaderboard/"))
    assert (len(rows), rows[0]["name"], rows[-1]["name"]) == (12, "p0", "p11")
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    for place, row in enumerate(rows, 1):
        assert f" {place} {row['name']} {row['score']} {row['rating']['value']}? 11 " in board
        assert f"Rank #{place} " in text_of(client.get(f"/players/{row['name']}/"))
        profile = client.get(f"/api/players/{row['name']}/").json()
        assert profile["ladder"] == {"place": place, "score": row["score"], "played": 11}
        assert profile["rank"] is None, "this key is for settled ratings"
    assert client.get("/api/leaderboard/").json()["results"] == []
    second = client.get(client.get("/api/ladder/?limit=5").json()["next"]).json()
    assert second["results"] == rows[5:10]


def test_the_third_real_ending_gives_a_place(client):
    ada, bo = players("Ada", "Bo")
    game = random_game(5, styles=[Style(900), Style(900, blunders=0.3)])
    client.force_login(ada.user)
    for to_go in ("3 more rated games", "2 more rated games", "1 more rated game"):
        assert f"Play {to_go} to get a place" in text_of(client.get("/leaderboard/"))
        played_match(game, ada, bo)
    assert "You are number 1." in text_of(client.get("/leaderboard/"))
    assert not rebuild(write=False)


def test_three_lucky_wins_do_not_top_a_long_record():
    best, other, lucky = players("Best", "Other", "Lucky")
    series(best, other, 24, 6)
    series(lucky, other, 3)
    assert fresh(lucky).rating > fresh(best).rating
    assert names(ranking.ranked()) == ["Best", "Lucky", "Other"]


def test_a_score_sinks_while_its_player_stays_away(clock):
    gone, other, ada, bo = players("Gone", "Other", "Ada", "Bo")
    series(gone, other, 4)
    score = fresh(gone).ladder_score
    clock.advance(400 * DAY_MS)
    series(ada, bo, 3)
    assert fresh(gone).ladder_score == score - 100
    assert names(ranking.ranked())[:2] == ["Ada", "Gone"]


def test_resignations_before_ready_are_rated_and_earn_no_place(client):
    ada, bo = players("Ada", "Bo")
    for _ in range(4):
        resign(new_match(ada, bo))
    assert (fresh(ada).rated_games, fresh(ada).rating > 1800) == (4, True)
    assert fresh(ada).entry == Entry()
    for path in ("/api/ladder/", "/api/ladder/week/", "/api/ladder/month/"):
        assert client.get(path).json()["results"] == []
    assert "Rank #" not in text_of(client.get("/players/Ada/"))


def test_a_farmed_rating_is_worth_nothing_once_its_owner_plays(clock):
    clock.freeze()
    farmer = stored(farming.round_robin(Random(0), farming.any_throw))[farming.FARMER]
    assert (fresh(farmer).rating > 2000, names(ranking.ranked())) == (True, [])
    twin, *opponents = players("Twin", "Ada", "Bo")
    for player, opponent in zip((farmer, twin), opponents, strict=True):
        series(player, opponent, 2, 1)
    assert fresh(farmer).ladder_key == fresh(twin).ladder_key


def test_giving_up_at_once_is_no_way_to_keep_a_score():
    ada, bo = players("Ada", "Bo")
    series(ada, bo, 3)
    before = [fresh(player).ladder_score for player in (ada, bo)]
    finished(bo, ada, FORFEIT)
    assert fresh(ada).ladder_score < before[0] - 50
    assert fresh(bo).ladder_score == before[1]


def test_an_annulment_takes_the_place_and_the_results_and_its_undoing_gives_them_back():
    ada, bo = players("Ada", "Bo")
    match, *_ = series(ada, bo, 3)
    before = everything()
    moderation.annul(match, BECAUSE)
    rebuild()
    assert (names(ranking.ranked()), fresh(ada).week_wins, fresh(bo).month_losses) == ([], 2, 2)
    moderation.restore(fresh(match), BECAUSE)
    rebuild()
    assert everything() == before


def test_weeks_and_months_turn_at_the_sites_midnight(client, clock, settings):
    def go_to(*moment):
        clock.advance(to_ms(datetime(*moment, tzinfo=UTC)) - clock.now_ms())

    def results(period):
        answer = client.get(f"/api/ladder/{period}/").json()
        rows = [(r["name"], r["wins"], r["draws"], r["losses"]) for r in answer["results"]]
        return date.fromisoformat(answer["since"]), rows

    settings.TIME_ZONE = "Asia/Tokyo"
    clock.freeze()
    ada, bo, cy = players("Ada", "Bo", "Cy")
    go_to(2099, 3, 29, 14, 59)  # The last minute of a Sunday there.
    series(ada, bo, 2, 1)
    finished(cy, bo, FORFEIT)
    assert results("week") == (date(2099, 3, 23), [("Ada", 2, 0, 1), ("Bo", 1, 0, 2)])
    go_to(2099, 3, 29, 15)
    assert results("week") == (date(2099, 3, 30), [])
    assert "No rated game has been played" in text_of(client.get("/leaderboard/week/"))
    finished(cy, ada)
    finished(ada, bo, DRAWN)
    assert "Lost Cy 1 0 0 Bo 0 1 0 Ada 0 1 1 " in text_of(client.get("/leaderboard/week/"))
    assert "Lost Ada 2 1 2 Cy 1 0 0 Bo 1 1 2 " in text_of(client.get("/leaderboard/month/"))
    go_to(2099, 3, 31, 15)
    finished(bo, cy)
    assert results("month") == (date(2099, 4, 1), [("Bo", 1, 0, 0), ("Cy", 0, 0, 1)])
    assert not rebuild(write=False)


def test_the_migration_enters_the_games_of_an_older_site():
    populated(members=8, games=60)
    ada, bo = players("Ada", "Bo")
    finished(ada, bo, FORFEIT)
    moderation.annul(finished(ada, bo), BECAUSE)
    rebuild()
    whole = everything()
    Player.objects.update(**Entry()._asdict())
    migration = import_module("blockfall.migrations.0009_ladder_of_old_games")
    migration.enter_players(apps, SimpleNamespace(connection=connection))
    assert everything() == whole
    assert ranking.ranked().count() > 4


def test_the_order_is_nearer_to_true_strength_than_that_of_the_ratings():
    found = ladder.compare(ladder.Club(12, 66, 250), seasons=120)
    ours, theirs = (list(map(fmean, zip(*found[n], strict=True))) for n in ("ladder", "rating"))
    assert ours[0] < theirs[0]
    assert ours[1] < 0.75 * theirs[1]
