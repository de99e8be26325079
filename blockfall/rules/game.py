"""A game from the end of its countdown. Every transition is in this file.

`apply` judges one event and gives the next state. `next_due` says what the clock does next if no
player acts first: it drops a piece or ends the game. Nothing can happen at or after that time
until it has been done, so a log can neither skip the clock nor depend on when the server noticed.
`conclude` accepts the one result that the rules lead to, or a `void` where one is possible.
"""

from typing import NamedTuple

from blockfall.rules import timing
from blockfall.rules.errors import Fault, IllegalError
from blockfall.rules.events import Drop, Event, Hold, Outcome, Place, Reason, Resign, other
from blockfall.rules.moves import is_legal_placement, is_reachable
from blockfall.rules.pieces import Piece, Pose, spawn_pose
from blockfall.rules.player import Player
from blockfall.rules.seed import Seed


class Deadline(NamedTuple):
    t: int
    seat: int


class Game(NamedTuple):
    seed: Seed
    players: tuple[Player, Player]
    t: int = 0  # Of the latest event.
    active_at: int = 0  # Of the latest placement that took a key press.
    outcome: Outcome | None = None

    @classmethod
    def new(cls, seed: Seed) -> "Game":
        return cls(seed, (Player.new(seed), Player.new(seed)))

    @property
    def someone_is_out(self) -> bool:
        return self.players[0].out_at is not None or self.players[1].out_at is not None

    def next_due(self) -> Outcome | Deadline:
        if self.outcome:
            return self.outcome
        deadlines = [Deadline(p.deadline, i) for i, p in enumerate(self.players) if p.is_playing]
        for seat, player in enumerate(self.players):
            if player.out_at is not None:
                ends_at = player.out_at + timing.TOP_OUT_MS
                if not deadlines or ends_at <= deadlines[0].t:
                    return Outcome(ends_at, other(seat), Reason.TOP_OUT)
        deadline = min(deadlines)
        abandoned_at = self.active_at + timing.ABANDON_MS
        if abandoned_at <= deadline.t and len(deadlines) == len(self.players):
            return Outcome(abandoned_at, None, Reason.ABANDONED)
        return deadline

    def falling_piece(self, seat: int) -> Piece:
        player = self.players[seat]
        if player.piece is None or not player.is_playing:
            raise IllegalError(Fault.NOT_PLAYING, f"Seat {seat} is out or has finished.")
        return player.piece

    def drop(self, deadline: Deadline, last_pose: Pose | None) -> Drop:
        """The clock's drop: straight down from `last_pose` if the piece could have got there."""
        stack, piece = self.players[deadline.seat].stack, self.falling_piece(deadline.seat)
        if last_pose is None or not is_reachable(stack, piece, last_pose):
            last_pose = spawn_pose(piece)
        return Drop(deadline.t, deadline.seat, piece, stack.landing(piece, last_pose))

    def apply(self, event: Event) -> "Game":
        self._check_time(event)
        match event:
            case Place():
                return self._place(event)
            case Drop():
                return self._lock(event, seen=self.players[event.seat].received, keys=0)
            case Hold():
                return self._hold(event)
            case Resign():
                return self._resign(event)

    def conclude(self, outcome: Outcome) -> "Game":
        due = self.next_due()
        if outcome.reason is Reason.VOID and not self.outcome:
            if self.someone_is_out:
                raise IllegalError(Fault.PLAYER_OUT, "A game is never void once a player is out.")
            if outcome.winner is not None:
                raise IllegalError(Fault.WRONG_RESULT, "A void game has no winner.")
            if not self.t <= outcome.t <= due.t:
                span = f"{self.t} to {due.t} ms"
                raise IllegalError(Fault.WRONG_RESULT, f"This game can be void only from {span}.")
        elif isinstance(due, Deadline):
            missing = f"seat {due.seat}'s drop at {due.t} ms is missing"
            raise IllegalError(Fault.WRONG_RESULT, f"The log stops before the end: {missing}.")
        elif outcome != due:
            winner = "no winner" if due.winner is None else f"seat {due.winner} the winner"
            result = f"{due.reason} at {due.t} ms with {winner}"
            raise IllegalError(Fault.WRONG_RESULT, f"The rules lead to {result}.")
        return self._replace(outcome=outcome)

    def _check_time(self, event: Event) -> None:
        due = self.next_due()
        if isinstance(due, Outcome) and (self.outcome or event.t >= due.t):
            raise IllegalError(Fault.GAME_OVER, f"The game ended at {due.t} ms.")
        if event.t < self.t:
            raise IllegalError(Fault.BAD_TIME, f"Time runs back from {self.t} to {event.t} ms.")
        if isinstance(event, Drop):
            if due != Deadline(event.t, event.seat):
                drop = f"A drop for seat {event.seat} at {event.t} ms"
                raise IllegalError(Fault.BAD_TIME, f"{drop} is not what the clock does next.")
        elif event.t >= due.t:
            raise IllegalError(Fault.BAD_TIME, f"A drop was due first, at {due.t} ms.")

    def _place(self, event: Place) -> "Game":
        player = self.players[event.seat]
        if event.keys < 0:
            raise IllegalError(Fault.BAD_KEYS, "The number of key presses is negative.")
        least = player.least_seen(event.t)
        if not least <= event.seen <= player.received:
            bounds = f"from {least} to {player.received}"
            raise IllegalError(Fault.BAD_SEEN, f"Seen is {event.seen} but must be {bounds}.")
        return self._lock(event, event.seen, event.keys)

    def _lock(self, event: Place | Drop, seen: int, keys: int) -> "Game":
        player, opponent = self.players[event.seat], self.players[other(event.seat)]
        piece = self.falling_piece(event.seat)
        if event.piece != piece:
            raise IllegalError(Fault.WRONG_PIECE, f"The piece is {piece}, not {event.piece}.")
        if not is_legal_placement(player.stack, piece, event.pose):
            pose = tuple(event.pose)
            raise IllegalError(Fault.ILLEGAL_POSE, f"{piece} at {pose} is not a legal placement.")
        locked = player.lock(self.seed, event.t, piece, event.pose, seen, keys)
        if locked.sent > player.sent:
            opponent = opponent.receive(self.seed, event.t, locked.sent - player.sent)
        return self._after(event, locked, opponent, event.t if keys else self.active_at)

    def _hold(self, event: Hold) -> "Game":
        player, opponent = self.players[event.seat], self.players[other(event.seat)]
        self.falling_piece(event.seat)
        if player.hold_used:
            raise IllegalError(Fault.HOLD_USED, "Hold was already used for this piece.")
        return self._after(event, player.swap_hold(self.seed, event.t), opponent, self.active_at)

    def _resign(self, event: Resign) -> "Game":
        if self.someone_is_out:
            raise IllegalError(Fault.PLAYER_OUT, "Nobody can resign once a player is out.")
        outcome = Outcome(event.t, other(event.seat), Reason.RESIGNATION)
        return self._replace(t=event.t, outcome=outcome)

    def _after(self, event: Event, player: Player, opponent: Player, active_at: int) -> "Game":
        players = (player, opponent) if event.seat == 0 else (opponent, player)
        return Game(self.seed, players, event.t, active_at, _ending_at_once(players, event.t))


def _ending_at_once(players: tuple[Player, Player], t: int) -> Outcome | None:
    first, second = players
    if first.out_at is not None and second.out_at is not None:
        return Outcome(t, None, Reason.BOTH_TOP_OUT)
    if first.is_finished and second.is_finished:
        scores = [(player.sent, player.rows) for player in players]
        winner = None if scores[0] == scores[1] else scores.index(max(scores))
        return Outcome(t, winner, Reason.PIECE_LIMIT)
    return None
