"""What the server renders of the replay page."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from tests.matches.stored import stored_game

pytestmark = pytest.mark.django_db


def words(html):
    return " ".join(strip_tags(html).split())


@pytest.mark.parametrize(
    ("game", "sentence"),
    [
        ("out-by-overflow", "Ada won: Bo topped out."),
        ("out-by-hold", "Bo won: Ada topped out."),
        ("same-millisecond-draw", "A draw: both players topped out together."),
        ("limit-equal-sent-more-rows", "Bo won at the piece limit"),
        ("limit-draw", "A draw: at the piece limit"),
        ("resignation", "Ada won: Bo resigned."),
        ("forfeit", "Bo won: Ada never pressed Ready."),
        ("both-leave-at-once", "No result: both players left"),
        ("neither-ready", "No result: neither player pressed Ready."),
        ("void", "No result: the site was down"),
    ],
)
def test_the_result_in_words(client, game, sentence):
    page = client.get(stored_game(game, ["Ada", "Bo"]).get_absolute_url()).text
    assert words(re.search("<h1>.*</h1>", page, re.DOTALL)[0]).startswith(sentence)


def test_the_rating_change_and_the_secrets_are_shown(client):
    match = stored_game("resignation")
    text = words(client.get(match.get_absolute_url()).text)
    assert "1500 → 1741 +241" in text
    assert "1500 → 1259 -241" in text
    assert f"Commitment{match.commitment} Seed{match.seed}" in text


def test_an_unrated_result_says_why(client):
    text = words(client.get(stored_game("resignation", rated=False).get_absolute_url()).text)
    assert "A casual game changes no rating." in text
    assert "1500 →" not in text


def test_a_long_game_takes_no_more_queries_than_a_short_one(client):
    counts = []
    for game in ("resignation", "limit-draw"):
        url = stored_game(game).get_absolute_url()
        with CaptureQueriesContext(connection) as queries:
            client.get(url)
        counts.append(len(queries))
    assert counts[0] == counts[1]
