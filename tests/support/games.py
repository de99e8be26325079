"""Seeded, lawful games for tests and benchmarks: `random_game(7).record()`."""

from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from random import Random

from blockfall.record.writing import record_json
from blockfall.rules.events import SEATS, Hold, Outcome, Place, Reason, Resign
from blockfall.rules.game import Game
from blockfall.rules.garbage import FOUR
from blockfall.rules.moves import legal_placements
from blockfall.rules.pieces import cells
from blockfall.rules.seed import SEED_BYTES, Seed
from blockfall.rules.stack import EMPTY, WIDTH

STARTED_AT = datetime(2026, 12, 25, 10, tzinfo=UTC)
NEVER = float("inf")


@dataclass(frozen=True)
class Style:
    """How one seat plays. Rates are chances for each piece."""

    pace_ms: int = 600  # Each move takes from half to one and a half of this.
    blunders: float = 0.0  # Any legal placement: tucks, spins and towers.
    holds: float = 0.1
    naps: float = 0.0  # The clock drops the piece.
    lag: float = 0.2  # The newest batches go unseen, where the rules allow.
    builds_fours: bool = True
    leaves_after: float = NEVER  # Pieces.

    @classmethod
    def random(cls, rng):
        return cls(
            pace_ms=rng.choice([2, 60, 400, 900]),
            blunders=rng.choice([0, 0, 0.03, 0.2, 1]),
            holds=rng.choice([0, 0.1, 0.6]),
            naps=rng.choice([0, 0, 0.02, 0.2]),
            lag=rng.choice([0, 0.3, 1]),
            builds_fours=rng.random() < 0.6,
            leaves_after=rng.choice([NEVER, NEVER, rng.randrange(40)]),
        )


@dataclass(frozen=True)
class PlayedGame:
    events: list
    states: list  # The game at the start and after each event.
    outcome: Outcome

    @property
    def seed(self):
        return self.states[0].seed

    @property
    def game(self):
        return self.states[-1].conclude(self.outcome)

    def record(self, names=("Ada", "Bo")):
        return record_json(
            seed=self.seed.reveal(),
            commitment=self.seed.commitment,
            names=names,
            started_at=STARTED_AT,
            log=self.events,
            outcome=self.outcome,
        )


def random_seed(number):
    return Seed(Random(f"seed {number}").randbytes(SEED_BYTES).hex())


def random_game(number, *, seed=None, styles=None, most_events=NEVER):
    """Game `number`, played to its end, or to a resignation or a void after `most_events`."""
    rng = Random(number)
    styles = styles or [Style.random(rng) for _ in SEATS]
    game = Game.new(seed or random_seed(number))
    events, states = [], [game]
    acts_at = [_next_act(rng, styles[seat], game.players[seat]) for seat in SEATS]
    while True:
        due, t = game.next_due(), min(acts_at)
        if t < due.t and not game.outcome:
            seat = acts_at.index(t)
            if len(events) < most_events or game.someone_is_out:
                event = choose_move(rng, styles[seat], game, seat, t)
            elif rng.random() < 0.7:
                event = Resign(t, seat)
            else:
                return PlayedGame(events, states, Outcome(t, None, Reason.VOID))
        elif isinstance(due, Outcome):
            return PlayedGame(events, states, due)
        else:
            player = game.players[due.seat]
            event = game.drop(
                due, rng.choice([None, *legal_placements(player.stack, player.piece)])
            )
        game = game.apply(event)
        events.append(event)
        states.append(game)
        acts_at[event.seat] = _next_act(rng, styles[event.seat], game.players[event.seat])


def choose_move(rng, style, game, seat, t):
    """A lawful placement or hold for the seat at `t`."""
    player = game.players[seat]
    if not player.hold_used and rng.random() < style.holds:
        return Hold(t, seat)
    poses = legal_placements(player.stack, player.piece)
    if rng.random() < style.blunders:
        pose = rng.choice(poses)
    else:
        pose = min(poses, key=lambda pose: placement_cost(style, player.stack, player.piece, pose))
    seen = player.least_seen(t) if rng.random() < style.lag else player.received
    return Place(t, seat, player.piece, pose, keys=rng.choice([0, 1, 2, 3, 3, 4, 5]), seen=seen)


def _next_act(rng, style, player):
    if not player.is_playing or player.pieces >= style.leaves_after or rng.random() < style.naps:
        return NEVER
    return player.appeared_at + rng.randint(style.pace_ms // 2, style.pace_ms * 3 // 2)


def placement_cost(style, stack, piece, pose):
    after, cleared = stack.lock(piece, pose)
    columns = ["".join(column).lstrip(EMPTY) for column in zip(*after.rows, strict=True)]
    heights = [len(column) for column in columns]
    cost = 9 * sum(column.count(EMPTY) for column in columns)
    cost -= sum(y for _, y in cells(piece, pose)) / 2
    if style.builds_fours and stack.height < 10:
        heights.pop()
        in_the_well = any(x == WIDTH - 1 for x, _ in cells(piece, pose))
        cost += -99 if cleared == FOUR else 12 * in_the_well
    return cost + sum(abs(left - right) for left, right in pairwise(heights))
