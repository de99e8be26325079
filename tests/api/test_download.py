import gzip
import json
from io import BytesIO

import pytest
from asgiref.sync import async_to_sync
from django.core.handlers.asgi import ASGIRequest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from blockfall.api.streaming import download
from blockfall.matches import archive
from blockfall.record.verifying import Valid, verify
from tests.players.people import ODD_NAMES, renamed
from tests.support.games import random_game
from tests.support.matches import new_match, new_player, played_match, resigned_match

ADDRESS = "/me/games.ndjson"


@pytest.fixture
def ada(db, client, monkeypatch):
    monkeypatch.setattr(archive, "BATCH", 2)
    player = new_player()
    client.force_login(player.user)
    return player


def test_each_finished_game_is_one_line_and_a_valid_record(client, ada):
    rivals = [renamed(new_player(), name) for name in ODD_NAMES]
    matches = [played_match(random_game(n, most_events=30), ada, r) for n, r in enumerate(rivals)]
    resigned_match()
    live = new_match(ada)
    response = client.get(ADDRESS)
    body = response.getvalue()
    records = [json.loads(line) for line in body.splitlines()][::-1]
    assert [record["game"]["id"] for record in records] == [match.pk for match in matches]
    assert [record["players"][1]["name"] for record in records] == ODD_NAMES
    assert all(record["events"] and isinstance(verify(record), Valid) for record in records)
    assert live.seed.encode() not in body
    assert response["Content-Disposition"] == 'attachment; filename="blockfall-games.ndjson"'


def test_games_are_read_only_as_they_are_sent(client, ada):
    for _ in range(5):
        resigned_match(ada)
    chunks = client.get(ADDRESS).streaming_content
    for lines in (2, 2, 1):
        with CaptureQueriesContext(connection) as queries:
            assert next(chunks).count(b"\n") == lines
        assert len(queries) == 4


def test_it_travels_compressed_where_it_may(client, ada):
    resigned_match(ada)
    packed = client.get(ADDRESS, headers={"Accept-Encoding": "gzip, br"})
    assert packed["Content-Encoding"] == "gzip"
    assert gzip.decompress(packed.getvalue()) == client.get(ADDRESS).getvalue()


def test_a_visitor_is_asked_to_log_in(db, client):
    assert client.get(ADDRESS).url == f"/accounts/login/?next={ADDRESS}"


@pytest.mark.django_db(transaction=True)
def test_under_asgi_no_chunk_is_made_before_it_is_asked_for():
    chunks = iter([b"1", b"2", b"3"])
    request = ASGIRequest({"method": "GET", "path": "/", "headers": []}, BytesIO())

    async def first_chunk():
        return await anext(aiter(download(request, chunks, "a.txt", "text/plain")))

    assert async_to_sync(first_chunk)() == b"1"
    assert list(chunks) == [b"2", b"3"]
