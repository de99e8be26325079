import pytest
from django.template.loader import render_to_string

from blockfall.matches import interventions
from blockfall.models import Player
from tests.players.people import rated_player, text_of
from tests.support.matches import new_match, new_player, resigned_match, start

pytestmark = pytest.mark.django_db


def stakes(match, you=0):
    context = {"match": match, "seats": list(match.seats.all()), "you": you}
    return text_of(render_to_string("blockfall/players/stakes.html", context))


def test_the_game_page_shows_a_player_their_stakes_and_a_watcher_none(client):
    ada = new_player()
    address = new_match(ada).get_absolute_url()
    assert "Win +241" not in text_of(client.get(address))
    client.force_login(ada.user)
    assert "Win +241 Draw ±0 Loss \N{MINUS SIGN}241" in text_of(client.get(address))


def test_the_stakes_are_what_then_happens_even_after_a_long_break(clock):
    clock.freeze()
    match = new_match(rated_player("Ada", 1712.4), rated_player("Bo", 1455.5))
    clock.advance(60 * 24 * 60 * 60 * 1000)
    start(match)
    promised = [stakes(match, you) for you in (0, 1)]
    interventions.resign_current_match(Player.objects.get(name="Ada"))
    lost, won = (seat.rating_change.difference for seat in match.seats.all())
    assert promised[0].endswith(f"Loss \N{MINUS SIGN}{-lost}")
    assert promised[1].startswith(f"Win +{won} ")


def test_an_unrated_game_says_why():
    assert stakes(new_match(rated=False)) == "A casual game changes no rating."
    for kind in ("computer", "bot"):
        program = Player.objects.create(name=f"a {kind}", kind=kind)
        assert f"{kind} are never rated" in stakes(new_match(second=program, rated=False))


def test_an_unrated_result_says_why():
    match = resigned_match()
    assert stakes(match) == ""
    match.annulled = True
    assert "Staff annulled" in stakes(match, you=None)
    match.annulled, match.reason = False, "void"
    assert "A void game" in stakes(match)
    match.reason = "abandoned"
    assert "An abandoned game" in stakes(match)
