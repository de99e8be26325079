from io import StringIO
from random import Random

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from blockfall import signals
from blockfall.ladder.rebuild import queueing, running
from blockfall.ladder.rebuild.running import rebuild
from blockfall.models import Match, Notice, Player, RatingChange
from blockfall.staff import moderation
from tests.staff.ladder import BECAUSE, everything, fresh, populated, ratings_of, resign
from tests.support.matches import new_match, new_player, resigned_match, start

pytestmark = pytest.mark.django_db
HOUR = 3_600_000


@pytest.fixture(autouse=True)
def _small_pages(monkeypatch, clock):
    monkeypatch.setattr(running, "PAGE", 7)
    clock.freeze()


def players(count):
    return [new_player() for _ in range(count)]


def command(*options):
    out, bar = StringIO(), StringIO()
    try:
        call_command("rebuild_ratings", *options, stdout=out, stderr=bar)
        code = 0
    except CommandError as error:
        code = error.returncode
    return code, out.getvalue(), bar.getvalue()


@pytest.mark.parametrize("left_out", [0, 5, 11])
def test_after_an_annulment_ratings_are_those_of_a_ladder_that_never_had_the_game(clock, left_out):
    rng, real, twins, games = Random(left_out), players(5), players(5), []
    for number in range(12):
        clock.advance(rng.randrange(200) * HOUR)
        winner, loser = rng.sample(range(5), 2)
        games.append(resigned_match(real[winner], real[loser]))
        if number != left_out:
            resigned_match(twins[winner], twins[loser])
    before = everything()
    assert ratings_of(real) != ratings_of(twins)

    moderation.annul(games[left_out], BECAUSE)
    rebuild()
    assert ratings_of(real) == ratings_of(twins)

    moderation.restore(games[left_out], BECAUSE)
    rebuild()
    assert everything() == before


def test_an_untouched_site_is_left_as_it_is():
    populated(members=12, games=60)
    resigned_match()
    start(new_match())
    before = everything()
    for options in [(), ("--check",)]:
        code, out, bar = command(*options)
        assert (code, out) == (0, "Matches read: 61. Every rating follows from the results.\n")
        assert "100%" in bar
        assert "61/61" in bar
    assert everything() == before
    assert not Notice.objects.exists()


def test_an_empty_site_is_fine():
    assert command("--check")[0] == command()[0] == 0


DAMAGE = {
    "rating stored as 3000": lambda: Player.objects.filter(pk=1).update(rating=3000),
    "rated_games stored as 99": lambda: Player.objects.filter(pk=1).update(rated_games=99),
    "volatility stored as 0.5": lambda: RatingChange.objects.update(volatility=0.5),
    "is missing": lambda: RatingChange.objects.first().delete(),
    "does not count": lambda: RatingChange.objects.create(
        seat=Match.objects.filter(rated=False).first().seats.first(),
        **dict.fromkeys(["before", "after", "deviation", "volatility"], 1),
    ),
}


@pytest.mark.parametrize("words", DAMAGE)
def test_check_reports_damage_and_only_a_rebuild_mends_it(words):
    populated(members=6, games=30)
    whole = everything()
    DAMAGE[words]()
    damaged = everything()
    code, out, _ = command("--check")
    assert (code, words in out, everything()) == (1, True, damaged)
    code, out, _ = command()
    assert (code, "Corrected" in out, everything()) == (0, True, whole)


def test_games_that_end_during_a_rebuild_are_rated_on_the_new_ratings():
    real, twins = players(4), players(4)
    moderation.annul(resigned_match(real[0], real[1]), BECAUSE)
    ladders = (real, twins)
    # This one has a lower id than games that end before it.
    slow = [start(new_match(ladder[0], ladder[2])) for ladder in ladders]
    for ladder in ladders:
        resigned_match(ladder[1], ladder[3])

    def play_on(done, total):
        for ladder, match in zip(ladders, slow, strict=True):
            resign(match)
            ladder.append(new_player())
            resigned_match(ladder[4], ladder[2])
            start(new_match(ladder[1], ladder[3]))

    rebuild(play_on)
    assert ratings_of(real) == ratings_of(twins)


def test_check_raises_no_alarm_over_games_that_end_meanwhile():
    ada, bo = players(2)
    resigned_match(ada, bo)
    assert not rebuild(lambda done, total: resigned_match(bo, ada), write=False)


def test_an_annulment_during_a_rebuild_is_not_lost():
    ada, bo = players(2)
    to_annul = [resigned_match(ada, bo), resigned_match(ada, bo)]
    moderation.annul(to_annul.pop(), BECAUSE)
    rebuild(lambda done, total: to_annul and moderation.annul(to_annul.pop(), BECAUSE))
    assert ratings_of([ada, bo]) == ratings_of(players(2))
    assert not queueing.is_due()


def test_the_closing_transaction_does_not_grow_with_the_history(monkeypatch):
    monkeypatch.setattr(running, "PAGE", 100)
    populated(members=20, games=400)
    statements = []
    for match in (
        Match.objects.counting_for_ratings().last(),
        Match.objects.counting_for_ratings()[0],
    ):
        moderation.annul(match, BECAUSE)
        with CaptureQueriesContext(connection) as queries:
            found = rebuild()
        opened = max(n for n, q in enumerate(queries) if q["sql"].startswith("SAVEPOINT"))
        statements.append((found.changes, len(queries) - opened))
    (few, short), (many, long) = statements
    assert (few, many > 500, long) == (2, True, short)


def test_later_opponents_are_told_and_so_is_the_host(django_capture_on_commit_callbacks):
    ada, bo, cy, bystander = players(4)
    match = resigned_match(ada, bo)
    resigned_match(cy, ada)
    was, heard = fresh(cy).rating, {}

    def listen(player, before, after, match, **kwargs):
        heard[player] = (before, after, match)

    moderation.annul(match, BECAUSE)
    signals.rating_changed.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        rebuild()
    signals.rating_changed.disconnect(listen)
    assert set(heard) == {ada, bo, cy}
    assert heard[cy] == (was, fresh(cy).rating, None)
    assert list(cy.notices.values_list("before", "after")) == [(was, fresh(cy).rating)]
    assert not bystander.notices.exists()


def test_a_request_outlives_a_worker_that_dies(clock, monkeypatch):
    match = resigned_match()
    assert not queueing.is_due()
    moderation.annul(match, BECAUSE)
    with monkeypatch.context() as patch:
        patch.setattr(running, "rebuild", lambda progress: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            queueing.run_if_due(in_child=False)
    queueing.run_if_due(in_child=False)
    assert RatingChange.objects.exists(), "a second worker must wait for the lease"
    clock.advance(21_000)
    queueing.run_if_due(in_child=False)
    assert not RatingChange.objects.exists()
    clock.advance(21_000)
    assert not queueing.is_due()
