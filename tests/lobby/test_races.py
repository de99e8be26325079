"""Each call has a thread and a connection of its own. `pytest --postgres` tests the row locks."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from django.db import connection

from blockfall.lobby import answers, offers, rematches
from blockfall.lobby.upkeep import tend
from blockfall.matches.making import current_match
from blockfall.models import Match, Offer, Seat
from tests.lobby.scenes import challenging, computer_game, lasting_seek, pending_of, seeking
from tests.support.matches import new_player, resigned_match


@pytest.fixture(autouse=True, params=range(3))
def _three_times(shared_db, clock):
    clock.freeze()
    Offer.objects.all().delete()


def race(*calls):
    """Gives what each returned, or the code of its refusal."""
    start = Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            start.wait(60)
            return call()
        except offers.RefusedError as refusal:
            return refusal.code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def matches_among(results):
    return [result for result in results if isinstance(result, Match)]


def test_many_tabs_make_one_seek(ann):
    race(*(partial(offers.seek, ann, f"tab{n}", rated=n % 2 == 0) for n in range(6)))
    assert Offer.objects.filter(player=ann).count() == 1


def test_one_of_many_takes_a_seek(ann):
    seek = seeking(ann)
    results = race(*(partial(offers.accept, new_player(), seek.pk) for _ in range(5)))
    assert len(matches_among(results)) == 1
    assert results.count("gone") == 4


def test_accepting_several_challenges_gives_one_match(ann):
    ids = [challenging(new_player(), ann).pk for _ in range(4)]
    results = race(*(partial(offers.accept, ann, offer_id) for offer_id in ids))
    assert len(matches_among(results)) == 1
    assert Offer.objects.open().count() == 3


def test_two_presses_of_rematch_meet(ann, ben):
    match = resigned_match(ann, ben)
    results = race(*(partial(rematches.offer_rematch, p, "page", match.pk) for p in (ann, ben)))
    assert matches_among(results) == [match.rematch]


def test_a_cancel_either_wins_or_leaves_the_page_its_match(ann, ben):
    seek = seeking(ann)
    _, taken = race(partial(offers.withdraw, ann), partial(offers.accept, ben, seek.pk))
    expected = None if taken == "gone" else taken
    assert current_match(ann) == expected
    assert tend({"page"}, set()).found_for(ann.pk, "page") == (expected and expected.pk)


def test_the_rounds_of_several_processes_pair_everyone_once(clock):
    players = [new_player() for _ in range(8)]
    for player in players:
        seeking(player)
    clock.advance(3000)
    race(*[partial(tend, {"page"}, set())] * 4)
    seats = Seat.objects.filter(player__in=players)
    assert sorted(seat.player_id for seat in seats) == [player.pk for player in players]
    survey = tend({"page"}, set())
    assert all(survey.found_for(seat.player_id, "page") == seat.match_id for seat in seats)


def test_rounds_and_answers_from_two_tabs_each_make_one_match(ann, ben):
    left, ids = computer_game(ann), {ann.pk, ben.pk}
    lasting_seek(ann), lasting_seek(ben)
    a_round = partial(tend, {"page"}, ids, False, ids)
    race(a_round, a_round, a_round)
    yeses = [
        partial(answers.say_yes, player, tab, pending_of(player).id)
        for player in (ann, ben)
        for tab in ("one", "two")
    ]
    race(a_round, *yeses)
    assert [seat.match for seat in ben.seats.all()] == [current_match(ann)]
    left.refresh_from_db()
    assert left.cause == "left_for_person"


def test_one_of_many_gets_to_ask_a_lasting_seek(ann):
    seek, takers = lasting_seek(ann), [new_player() for _ in range(4)]
    results = race(*(partial(offers.accept, p, seek.pk, lasting=True) for p in takers))
    assert results.count("gone") == 3
    assert sum(pending_of(taker) is not None for taker in takers) == 1


def test_the_limit_holds_against_parallel_challenges(settings, ann):
    settings.BLOCKFALL = {**settings.BLOCKFALL, "CHALLENGES_AN_HOUR": 2}
    names = [new_player().name for _ in range(5)]
    results = race(*(partial(offers.challenge, ann, "page", name, rated=False) for name in names))
    assert results.count("too_many") == 3
