"""What holds in every game."""

from itertools import pairwise

from hypothesis import example, given, settings
from hypothesis import strategies as st

from blockfall.record.reading import read_event
from blockfall.record.verifying import verify
from blockfall.record.writing import event_json
from blockfall.rules.duel import Duel, LastPose, Outage
from blockfall.rules.events import Drop, Place, Ready, other
from blockfall.rules.pieces import Pose
from blockfall.rules.seed import Seed
from blockfall.rules.stack import EMPTY, WIDTH
from tests.support.games import Style, random_game

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)

styles = st.builds(
    Style,
    pace_ms=st.sampled_from([600, 2, 50, 3000]),
    blunders=st.sampled_from([0, 0.05, 1]),
    holds=st.sampled_from([0.1, 0, 0.9]),
    naps=st.sampled_from([0, 0.1]),
    lag=st.sampled_from([0.5, 0, 1]),
    builds_fours=st.booleans(),
)
games = st.builds(
    random_game,
    st.integers(0, 2**32),
    styles=st.tuples(styles, styles),
    most_events=st.sampled_from([200, 120, 15]),
)
GOOD_GAME = random_game(1, styles=[Style(), Style()])
PRESSES = [Ready(400, 1), Ready(900, 0)]


def filled(stack):
    return sum(WIDTH - row.count(EMPTY) for row in stack.rows)


def locks(played):
    """(the event, its player before, its player after) for each lock."""
    for event, (before, after) in zip(played.events, pairwise(played.states), strict=True):
        if isinstance(event, Place | Drop):
            yield event, before.players[event.seat], after.players[event.seat]


def lines(batches):
    return sum(batch.lines for batch in batches)


def cancelled_and_risen(before, after):
    """Worked out from the rows cleared and the batches seen, not from what left `incoming`."""
    cleared = after.rows - before.rows
    attack = {2: 1, 3: 2, 4: 5 if before.after_four else 4}.get(cleared, 0)
    cancelled = attack - (after.sent - before.sent)
    seen = lines(batch for batch in before.incoming if batch.n < after.seen)
    return cancelled, 0 if after.is_finished else max(seen - cancelled, 0)


@seeded
@given(games)
@example(GOOD_GAME)
def test_cells_are_conserved(played):
    for _, before, after in locks(played):
        _, risen = cancelled_and_risen(before, after)
        kept = filled(before.stack) + 4 - WIDTH * (after.rows - before.rows) + (WIDTH - 1) * risen
        if after.out_at is not None and after.piece is None:
            assert filled(after.stack) < kept  # Some went off the top.
        else:
            assert filled(after.stack) == kept


@seeded
@given(games)
@example(GOOD_GAME)
def test_every_line_sent_is_cancelled_risen_or_incoming(played):
    gone = [0, 0]
    for event, before, after in locks(played):
        gone[event.seat] += sum(cancelled_and_risen(before, after))
    players = played.game.players
    for seat, player in enumerate(players):
        assert players[other(seat)].sent == gone[seat] + lines(player.incoming)


def test_the_good_game_has_garbage_that_is_cancelled_and_garbage_that_rises():
    each_lock = [cancelled_and_risen(before, after) for _, before, after in locks(GOOD_GAME)]
    assert all(sum(counts) > 5 for counts in zip(*each_lock, strict=True))


@seeded
@given(games, st.lists(st.integers(0, 200), max_size=4))
def test_replaying_the_log_gives_the_live_state(played, restarts):
    live, log = Duel.replay(played.seed, 7, PRESSES), list(PRESSES)
    for count, event in enumerate(played.events):
        live = live.apply(event)
        log.append(read_event(event_json(event)))
        if count in restarts:
            assert Duel.replay(Seed(played.seed.reveal()), 7, log) == live
    replayed = Duel.replay(Seed(played.seed.reveal()), 7, [*log, played.outcome])
    assert replayed == live.apply(played.outcome)
    assert replayed.game == played.game == verify(played.record()).game


moments = st.integers(0, 120_000)
poses = st.builds(Pose, st.integers(-2, 9), st.integers(0, 12), st.integers(0, 3))


@seeded
@given(
    games,
    st.integers(0, 200),
    st.lists(moments, max_size=30).map(sorted),
    st.lists(st.builds(lambda at, span: Outage(at, at + span), moments, moments), max_size=1),
    st.tuples(poses, poses),
)
def test_the_outcome_is_the_same_however_late_the_clock_step_runs(
    played, count, ticks, outages, told
):
    left = Duel.replay(played.seed, 0, [*PRESSES, *played.events[:count]])
    last_poses = [
        LastPose(player.appearance, pose, left.game.t)
        for player, pose in zip(left.game.players, told, strict=True)
    ]

    def run_clock(next_tick):
        duel, log = left, []
        while not duel.outcome:
            for step in duel.advance(next_tick(duel), last_poses, outages):
                duel = step.duel
                log.append(step.entry)
        return duel, log

    fitful = iter(ticks)
    on_time = run_clock(lambda duel: duel.due_at)
    assert run_clock(lambda duel: next(fitful, 10**9)) == on_time
    assert run_clock(lambda duel: 10**9) == on_time
