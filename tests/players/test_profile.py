import pytest
from django.utils.html import escape

from blockfall import clock
from blockfall.ladder import history
from blockfall.ladder.chart import chart_of
from blockfall.ladder.history import Moment
from blockfall.matches import interventions
from blockfall.models import Match, Player
from blockfall.players import views
from tests.players.people import ODD_NAMES, rated_player, renamed, text_of
from tests.support.games import Style, random_game
from tests.support.matches import new_match, new_player, played_match, resigned_match, start
from tests.support.members import new_member

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    return new_player("Ada")


@pytest.fixture
def bo():
    return new_player("Bo")


def listed(response):
    return [own.match for own, _ in response.context["games"]]


def test_a_new_member_finds_their_empty_profile_and_the_way_to_a_game(client):
    client.force_login(new_member("Ada"))
    response = client.get("/me/", follow=True)
    assert response.request["PATH_INFO"] == "/players/Ada/"
    for words in ("1500?", "No rated games yet", "Find a game", "Download my games"):
        assert words in text_of(response)


def test_a_visitor_is_offered_nothing_of_the_owners(client, ada):
    assert "Download my games" not in text_of(client.get("/players/ada/"))
    assert client.get("/me/").url == "/accounts/login/?next=/me/"


def test_results_leave_out_annulled_games_and_those_without_a_result(client, ada, bo):
    resigned_match(ada, bo)
    resigned_match(ada, bo)
    resigned_match(bo, ada)
    resigned_match(bo, ada, rated=False)
    Match.objects.filter(pk=resigned_match(ada, bo).pk).update(annulled=True)
    interventions.void(start(new_match(ada, bo)))
    response = client.get("/players/Ada/")
    assert "Rated 2 0 1 Casual 0 0 1 All 2 0 2" in text_of(response)
    assert "Head to head Won Drawn Lost Bo 2 0 2" in text_of(response)
    assert "No result Bo Unrated void" in text_of(response)
    assert "Win Bo Annulled resignation" in text_of(response)


def test_a_game_shows_its_rating_change(client, ada, bo):
    resigned_match(ada, bo)
    assert "Win Bo 1741 +241 resignation" in text_of(client.get("/players/Ada/"))
    assert "Loss Ada 1259 \N{MINUS SIGN}241" in text_of(client.get("/players/Bo/"))


def test_speed_and_attack_come_from_the_games_that_were_played(client, ada, bo):
    game = random_game(1, styles=[Style(), Style()])
    played_match(game, ada, bo)
    resigned_match(ada, bo)
    totals, seconds = game.game.players[0], game.outcome.t / 1000
    assert totals.sent
    assert (
        f"Pieces a second {totals.pieces / seconds:.2f} "
        f"Keys a piece {totals.keys / totals.pieces:.2f} "
        f"Sent a minute {totals.sent * 60 / seconds:.1f} "
        f"Sent a piece {totals.sent / totals.pieces:.2f} Over the latest game."
    ) in text_of(client.get("/players/Ada/"))


def test_a_member_sees_their_own_score_against_the_player(client, ada, bo):
    resigned_match(ada, bo)
    resigned_match(ada, bo, rated=False)
    resigned_match(ada, new_player())
    resigned_match(new_player(), bo)
    client.force_login(bo.user)
    assert "You won 0 Drawn 0 You lost 2" in text_of(client.get("/players/Ada/"))


def test_links_to_other_lists_drop_this_lists_filter_and_page(client):
    ada, bo = rated_player("Ada", 1600), renamed(new_player(), "B&o+")
    resigned_match(ada, bo, rated=False)
    client.force_login(bo.user)
    page = client.get("/players/Ada/?show=loss&page=3").text
    assert f'href="{escape(bo.get_absolute_url())}?vs=Ada#games"' in page
    assert 'href="?vs=B%26o%2B#games"' in page
    assert 'href="/leaderboard/?page=1#rank-1"' in page


def test_games_are_filtered(client, ada, bo):
    won, lost = resigned_match(ada, bo), resigned_match(bo, ada, rated=False)
    other = resigned_match(ada, new_player())
    for query, expected in {
        "": [other, lost, won],
        "show=rated": [other, won],
        "show=win": [other, won],
        "show=loss": [lost],
        "show=draw": [],
        "vs=bo": [lost, won],
        "vs=bo&show=win": [won],
        "vs=Ada": [],
        "show=nonsense&page=-3&vs=%00": [other, lost, won],
        f"page={'9' * 5000}": [other, lost, won],
    }.items():
        assert listed(client.get(f"/players/Ada/?{query}")) == expected, query


def test_games_are_paged_and_the_pages_keep_the_filter(client, ada, bo, monkeypatch):
    monkeypatch.setattr(views, "GAMES_A_PAGE", 2)
    matches = [resigned_match(ada, bo) for _ in range(4)][::-1]
    first, second = (client.get(f"/players/Ada/?show=win&page={n}") for n in (1, 2))
    assert (listed(first), listed(second)) == (matches[:2], matches[2:])
    assert b'rel="next" href="?show=win&amp;page=2#games"' in first.content
    assert b'rel="next"' not in second.content


def test_a_live_game_is_offered_but_not_listed(client, ada, bo):
    match = new_match(ada, bo)
    response = client.get("/players/Ada/")
    assert f'href="/games/{match.pk}/">Watch' in response.text
    assert listed(response) == []
    assert match.seed not in response.text


@pytest.mark.parametrize("kind", ["bot", "computer"])
def test_a_program_is_labelled_and_has_no_rating(client, ada, kind):
    program = Player.objects.create(name="Robo", kind=kind)
    resigned_match(ada, program, rated=False)
    text = text_of(client.get("/players/Robo/"))
    assert f"Robo {kind}" in text
    assert "Loss Ada Casual" in text
    assert "1500" not in text


def test_the_chart_shows_the_latest_games_or_a_spread_of_all(ada, bo):
    after = [round(resigned_match(ada, bo).seats.first().rating_change.after) for _ in range(7)]
    ada.refresh_from_db()
    latest, spread = (history.moments(ada, 3, whole=whole) for whole in (False, True))
    assert [round(moment.after) for moment in latest] == after[-3:]
    assert [round(moment.after) for moment in spread] == after[::3]


def test_the_chart_puts_a_rating_on_its_rule():
    now = clock.now()
    chart = chart_of([Moment(now, 1500, 1740), Moment(now, 1740, 1600)])
    assert [rule.rating for rule in chart.rules] == [1400, 1500, 1600, 1700, 1800]
    assert chart.line == "0.00,75.00 50.00,15.00 100.00,50.00"
    assert chart_of([Moment(now, 1500, 1500)]).line == "0.00,50.00 100.00,50.00"


def test_a_locale_with_other_separators_breaks_no_drawing_or_link(client, ada, bo, settings):
    settings.LANGUAGE_CODE, settings.USE_THOUSAND_SEPARATOR = "de", True
    resigned_match(ada, bo)
    page = client.get("/players/Ada/").text
    assert '<circle cx="100.00%" cy="14.75%"' in page


def test_only_a_settled_rating_counts_as_the_highest(ada):
    resigned_match(ada, new_player())
    assert history.peak(ada) is None
    veteran = rated_player("Vera", 1800)
    best = resigned_match(veteran, ada).seats.first().rating_change.after
    resigned_match(ada, veteran)
    assert history.peak(veteran) == best


@pytest.mark.parametrize("name", ODD_NAMES)
def test_a_name_stays_text_and_leads_to_its_profile(client, ada, name):
    odd = renamed(rated_player("odd", 1600), name)
    resigned_match(odd, ada)
    pages = [
        client.get(odd.get_absolute_url()),
        client.get("/players/Ada/", {"vs": name}),
        client.get("/leaderboard/"),
        client.get("/players/", {"name": name[:-1]}),
    ]
    assert pages[0].context["player"] == pages[1].context["opponent"] == odd
    for page in pages:
        assert f"<bdi>{escape(name)}</bdi>" in page.text
        assert "<img src=x" not in page.text


def test_an_unknown_name_offers_similar_ones(client, ada, bo):
    response = client.get("/players/ad/")
    assert response.status_code == 404
    assert list(response.context["found"]) == [ada]
    assert client.get("/players/%00/").status_code == 404
    assert client.get("/players/", {"name": " aDA "}).url == "/players/Ada/"
    assert "No name starts like that" in text_of(client.get("/players/", {"name": "%"}))
