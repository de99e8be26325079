import json
import re

import pytest
from django.test import Client

from blockfall.models import Match
from blockfall.players.closing import close_account
from tests.players.people import ODD_NAMES, rated_player, renamed
from tests.support.games import Style, random_game
from tests.support.matches import new_match, new_player, played_match, resigned_match, start
from tests.support.programs import ROOT

pytestmark = pytest.mark.django_db


def walk(client, address):
    """Every result of a list, by following `next`."""
    while address:
        page = client.get(address).json()
        yield from page["results"]
        address = page["next"]


def game_ids(client, query):
    return [game["id"] for game in walk(client, f"/api/games/?limit=2&{query}")]


def test_a_live_games_seed_is_in_no_answer_even_to_its_player(client):
    ada = new_player("Ada")
    match = start(new_match(ada))
    client.force_login(ada.user)
    for path in ("games/", "games/?player=Ada", "games/?state=live", f"games/{match.pk}/"):
        answer = client.get(f"/api/{path}").text
        assert match.commitment in answer
        assert match.seed not in answer
    game = client.get(f"/api/games/{match.pk}/").json()
    assert game["seed"] is game["result"] is game["record_url"] is None


def test_a_finished_game_agrees_with_its_record(client):
    played = random_game(1, styles=[Style(), Style()])
    match = played_match(played)
    game = client.get(f"/api/games/{match.pk}/").json()
    record = client.get(game["record_url"]).json()
    for key in ("seed", "commitment", "result"):
        assert game[key] == record[key]
    winner = game["seats"][played.outcome.winner]
    assert winner["score"] == 1
    assert winner["totals"]["pieces"] == played.game.players[played.outcome.winner].pieces
    assert winner["rating_change"] == {"before": 1500, "after": 1741, "deviation": 397}


def test_games_are_filtered_across_pages(client):
    ada, bo = new_player("Ada"), new_player("Bo")
    a, b, c = (resigned_match(ada, bo).pk for _ in range(3))
    lost, others = resigned_match(new_player(), ada, rated=False).pk, resigned_match().pk
    live = new_match(ada, bo).pk
    for query, expected in {
        "": [live, others, lost, c, b, a],
        "state=live": [live],
        "state=finished&rated=true": [others, c, b, a],
        "rated=false": [lost],
        "player=ada": [live, lost, c, b, a],
        "player=Ada&opponent=Bo&state=finished": [c, b, a],
        "player=Ada&result=loss": [lost],
        f"before={c}": [b, a],
        f"commitment={Match.objects.get(pk=b).commitment.upper()}": [b],
        f"commitment={'0' * 64}": [],
    }.items():
        assert game_ids(client, query) == expected, query


def test_a_new_game_shifts_no_page(client):
    ids = [resigned_match().pk for _ in range(3)]
    first = client.get("/api/games/?limit=2").json()
    resigned_match()
    assert [game["id"] for game in client.get(first["next"]).json()["results"]] == ids[:1]


def test_a_player_and_their_rating_history(client):
    ada = new_player("Ada")
    matches = [resigned_match(ada), resigned_match(new_player(), ada), resigned_match(ada)]
    changes = list(walk(client, "/api/players/Ada/ratings/?limit=2"))[::-1]
    assert [change["game"] for change in changes] == [match.pk for match in matches]
    assert [change["before"] for change in changes] == [1500, 1741, changes[1]["after"]]
    player = client.get("/api/players/ada/").json()
    assert player["rating"]["value"] == changes[-1]["after"]
    assert player["results"]["rated"] == {"wins": 2, "draws": 0, "losses": 1}


def test_players_are_listed_without_closed_accounts(client):
    players = [new_player(f"p{n}") for n in range(4)]
    close_account(players.pop(1).user)
    listed = [player["name"] for player in walk(client, "/api/players/?limit=2")]
    assert listed == [player.name for player in reversed(players)]


def test_the_leaderboard_numbers_its_ranks_across_pages(client):
    for number in range(3):
        rated_player(f"p{number}", 1500 + number)
    rated_player("new", 2000, settled=False)
    ranks = [(row["rank"], row["name"]) for row in walk(client, "/api/leaderboard/?limit=2")]
    assert ranks == [(1, "p2"), (2, "p1"), (3, "p0")]
    [row] = walk(client, "/api/leaderboard/?list=provisional")
    assert (row["rank"], row["name"], row["rating"]["provisional"]) == (None, "new", True)


@pytest.mark.parametrize("name", ODD_NAMES)
def test_a_name_comes_back_as_it_is(client, name):
    match = resigned_match(renamed(new_player(), name))
    [game] = client.get("/api/games/", {"player": name}).json()["results"]
    assert (game["id"], game["seats"][0]["name"]) == (match.pk, name)


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("games/?limit=0", 400, "limit:"),
        ("games/?limit=101", 400, "100"),
        ("games/?before=soon", 400, "before: Enter a whole number"),
        (f"games/?before={2**63}", 400, "before:"),
        ("games/?rated=yes", 400, "true, false"),
        ("games/?commitment=abc", 400, "64 hex digits"),
        ("games/?result=win", 400, "Needs `player`"),
        ("games/?playr=Ada", 400, "playr: No such parameter"),
        ("games/?player=%00", 400, "player:"),
        (f"leaderboard/?page={10**30}", 400, "page:"),
        ("games/?player=nobody", 404, "No player"),
        ("nothing/", 404, "No such endpoint"),
        ("nothing", 404, "No such endpoint"),
        ("games/seven/", 404, "No such endpoint"),
        ("players/Ada/games/", 404, "No such endpoint"),
        ("games/7/", 404, "No game"),
        (f"games/{10**30}/", 404, "No game"),
        ("players/%00/", 404, "No player"),
        ("players/nobody/ratings/", 404, "No player"),
    ],
)
def test_a_bad_request_is_explained(client, path, status, words):
    response = client.get(f"/api/{path}")
    assert response.status_code == status
    assert response.json()["error"] == {400: "bad_request", 404: "not_found"}[status]
    assert words in response.json()["message"]


def test_it_is_read_only_and_open_to_other_sites():
    client = Client(enforce_csrf_checks=True)
    for address in client.get("/api/").json().values():
        assert client.get(address).headers["Access-Control-Allow-Origin"] == "*"
        assert client.post(address).json()["error"] == "method_not_allowed"


def test_only_the_apis_unknown_paths_are_answered_in_json():
    client = Client(enforce_csrf_checks=True)
    for method in ("POST", "PUT", "DELETE", "OPTIONS", "BREW"):
        assert client.generic(method, "/api/nothing/").json()["error"] == "not_found"
        assert client.generic(method, "/api/games/7/").json()["error"] == "method_not_allowed"
    assert client.get("/api/games?limit=1").url == "/api/games/?limit=1"
    assert client.get("/apiary/")["Content-Type"].startswith("text/html")


def test_a_published_anonymous_name_is_accepted(client):
    ada, leaver = new_player("Ada"), new_player()
    match = resigned_match(ada, leaver)
    close_account(leaver.user)
    seats = client.get(f"/api/games/{match.pk}/").json()["seats"]
    assert [seat["closed"] for seat in seats] == [False, True]
    name = seats[1]["name"]
    for query in (f"player={name}", f"player=Ada&opponent={name}"):
        assert game_ids(client, query) == [match.pk]
    assert [row["game"] for row in walk(client, f"/api/players/{name}/ratings/")] == [match.pk]
    closed = client.get(f"/api/players/{name}/").json()
    assert closed.keys() == client.get("/api/players/Ada/").json().keys()
    assert {key for key, value in closed.items() if value} == {"name", "kind", "url", "closed"}


def test_the_manuals_examples_have_the_real_keys(client):
    def shape(value):
        if isinstance(value, list):
            return shape(value[0])
        return {k: shape(v) for k, v in value.items()} if isinstance(value, dict) else None

    match = played_match(random_game(1, styles=[Style(), Style()]), rated_player("Ada", 1600))
    examples = re.findall(
        r"^`GET (/api/\S*)`.*?```json\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.M | re.S
    )
    assert len(examples) == 5
    for path, example in examples:
        answer = client.get(path.replace("/412/", f"/{match.pk}/")).json()
        assert shape(answer) == shape(json.loads(example)), path
