import pytest

from blockfall.tv import featuring
from tests.lobby.scenes import computer_game, player_with
from tests.matches.stored import stored_game
from tests.support.matches import new_match, resigned_match, start

pytestmark = pytest.mark.django_db


def between(*ratings):
    return new_match(*(player_with(rating=rating) for rating in ratings))


def test_the_best_started_game_between_people_is_featured(client):
    against_computer = computer_game(player_with(rating=2400))
    assert featuring.best_live_game() == against_computer
    start(between(1500, 1500))
    best = start(between(1700, 1600))
    between(2000, 2000)
    assert client.get("/tv/programme/").json()["featured"]["match"] == best.pk
    assert best.seed not in client.get("/").text


def test_with_no_game_on_there_are_replays_of_those_that_were_played(client):
    played = stored_game("lag-and-cancelling")
    resigned_match()
    assert client.get("/tv/programme/").json() == {"featured": None, "replays": [played.pk]}
