import pytest

from blockfall.clock import now
from blockfall.ladder import ranking, views
from tests.players.people import rated_player, text_of
from tests.support.matches import new_player

pytestmark = pytest.mark.django_db

DAY_MS = 24 * 60 * 60 * 1000


def test_those_with_too_few_games_stand_apart(client):
    rated_player("Ada", 1600)
    rated_player("Bo", 1700)
    rated_player("Cy", 2000, settled=False, played_games=2)
    new_player("Newcomer")
    text = text_of(client.get("/leaderboard/"))
    assert "Score Rating Played 1 Bo 1688 1700 30 2 Ada 1594 1600 30 Not ranked yet" in text
    assert "Played Cy 2000? 2/3 How places" in text
    assert "Newcomer" not in text


@pytest.mark.parametrize("settled", [True, False])
def test_programs_cheats_and_closed_accounts_are_on_no_list(client, settled):
    rated_player("Honest", 1500, settled=settled)
    periods = {period: ranking.first_day(period) for period in ("week", "month")}
    marks = [{"kind": "bot"}, {"kind": "computer"}, {"is_cheat": True}, {"closed_at": now()}]
    for number, mark in enumerate(marks):
        out = rated_player(f"Out{number}", 2000, settled=settled, **periods, **mark)
        assert (ranking.rank_of(out), ranking.place_of(out)) == (None, None)
    paths = [f"{path}{period}/" for path in ("/leaderboard/", "/api/ladder/") for period in periods]
    paths += ["/leaderboard/", "/leaderboard/provisional/", "/api/ladder/", "/api/leaderboard/"]
    text = "".join(client.get(path).text for path in [*paths, f"{paths[-1]}?list=provisional"])
    assert "Honest" in text
    assert "Out" not in text


def test_an_idle_rating_moves_to_the_provisional_list(clock):
    ada = rated_player("Ada", 1600)
    clock.advance(99 * DAY_MS)
    assert (list(ranking.settled()), list(ranking.provisional())) == ([ada], [])
    clock.advance(2 * DAY_MS)
    assert (list(ranking.settled()), list(ranking.provisional())) == ([], [ada])
    assert ranking.rank_of(ada) is None


def test_a_rank_is_the_place_in_the_list_even_among_equals(clock):
    clock.freeze()
    for number, rating in enumerate([1500, 1600, 1500, 1500, 1400]):
        rated_player(f"p{number}", rating)
    assert [ranking.rank_of(player) for player in ranking.settled()] == [1, 2, 3, 4, 5]
    assert [ranking.place_of(player) for player in ranking.ranked()] == [1, 2, 3, 4, 5]


def test_a_member_is_led_to_their_page_and_place(client, monkeypatch):
    monkeypatch.setattr(views, "PLAYERS_A_PAGE", 2)
    *_, last = (rated_player(f"p{n}", 1900 - n) for n in range(4))
    client.force_login(last.user)
    assert 'href="?page=2#rank-4"' in client.get("/leaderboard/").text
    assert 'href="/leaderboard/?page=2#rank-4"' in client.get("/players/p3/").text
    second = client.get("/leaderboard/?page=2")
    assert '<tr id="rank-4" aria-current="true">' in second.text
    assert "Played 3 p2 1875 1898 30 4 p3 1874 1897 30" in text_of(second)
    assert "The list ends before this page" in text_of(client.get("/leaderboard/?page=3"))


def test_an_empty_leaderboard_invites_a_game(client):
    assert "there to be taken. Find a game" in text_of(client.get("/leaderboard/"))
