"""What stands beside a finished game is that game's, whatever has happened since."""

import pytest
from django.test import Client

from blockfall.models import Match, Player, RatingChange
from tests.players.people import text_of
from tests.support.matches import new_player, resigned_match

pytestmark = pytest.mark.django_db


def test_an_old_game_is_not_shown_with_todays_rating(client):
    ada = new_player("Ada")
    casual = resigned_match(ada, rated=False)
    rated = resigned_match(ada)
    Player.objects.filter(pk=ada.pk).update(rating=1440)
    assert "Ada 1500 → 1741 +241" in text_of(client.get("/"))
    for path in ("/", casual.get_absolute_url(), rated.get_absolute_url()):
        assert "1440?" not in text_of(client.get(path))


def test_a_chart_that_goes_above_the_highest_is_explained(client):
    ada = new_player("Ada")
    first, second = resigned_match(ada), resigned_match(new_player(), ada)
    changes = RatingChange.objects.filter(seat__player=ada)
    changes.filter(seat__match=second).update(after=1483.6, deviation=100)
    page = text_of(client.get("/players/Ada/"))
    assert "Highest settled 1484" in page
    assert "The chart's 1741 was a provisional rating" in page
    changes.filter(seat__match=first).update(after=1740.6, deviation=100)
    assert "was a provisional rating" not in text_of(client.get("/players/Ada/"))


def test_an_unknown_opponent_has_no_games(client):
    match = resigned_match(new_player("Ada"))
    for name in ("nobody", "no\0body"):
        page = client.get("/players/Ada/", {"vs": name}).text
        assert "No player has that name" in page
        assert match.get_absolute_url() not in page


def test_the_running_score_keeps_its_sides_when_the_seats_change(client):
    ada, bo = new_player("Ada"), new_player("Bo")
    first, second = resigned_match(ada, bo), resigned_match(bo, ada)
    Match.objects.filter(pk=second.pk).update(rematch_of=first)
    client.force_login(bo.user)
    for reader, scores in [
        (Client(), ["Ada 1 - 0 Bo", "Ada 1 - 1 Bo"]),
        (client, ["Bo 0 - 1 Ada", "Bo 1 - 1 Ada"]),
    ]:
        for match, score in zip((first, second), scores, strict=True):
            for path in (match.get_absolute_url(), f"/games/{match.pk}/score/"):
                assert score.replace("-", "\N{EN DASH}") in text_of(reader.get(path))
