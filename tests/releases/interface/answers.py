"""The API's answers, and the signals that the site sends."""

from io import StringIO

from django.core.management import call_command
from django.dispatch import Signal
from django.test import Client

from blockfall import signals
from blockfall.models import Player
from tests.support.matches import new_player, resigned_match

PATHS = (
    "/api/",
    "/api/games/?limit=2",
    "/api/games/?before=3&rated=true&state=finished",
    "/api/games/?player=first&opponent=third&result=win",
    *(f"/api/games/{match_id}/" for match_id in (4, 5, 6, 999)),
    "/api/games/?limit=0",
    "/api/players/?limit=2&before=6",
    *(f"/api/players/{name}/" for name in ("second", "example-bot", "CPU%20Easy", "nobody")),
    "/api/players/first/ratings/?limit=1",
    "/api/leaderboard/",
    "/api/leaderboard/?list=provisional&limit=1&page=1",
)


def read_api(paths=PATHS):
    return {path: _answer(Client().get(path, headers={"Host": "localhost"})) for path in paths}


def _answer(response):
    is_json = response["Content-Type"] == "application/json"
    return {"status": response.status_code, "body": response.json() if is_json else None}


def read_signals():
    """For each occasion, the signals sent, with the types of their sender and arguments."""
    winner, loser, sent, occasions = new_player(), new_player(), {}, {}
    for name, value in vars(signals).items():
        if isinstance(value, Signal):

            def note(signal, sender, _name=name, **arguments):
                types = {key: type(each).__name__ for key, each in arguments.items()}
                sent[_name] = {"sender": sender.__name__, **types}

            value.connect(note, weak=False)

    def rebuild():
        Player.objects.filter(pk=winner.pk).update(rating=1000)
        call_command("rebuild_ratings", stdout=StringIO(), stderr=StringIO())

    for occasion, act in {
        "a rated game": lambda: resigned_match(winner, loser),
        "a rebuild": rebuild,
        "a deleted user": loser.user.delete,
    }.items():
        sent.clear()
        act()
        occasions[occasion] = dict(sent)
    return occasions
