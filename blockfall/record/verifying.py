"""Checks a record against the rules, from its seed and its events alone."""

from dataclasses import dataclass

from blockfall.record.files import read_file
from blockfall.record.problems import MalformedError, Problem
from blockfall.record.reading import Record, read_event, read_record
from blockfall.record.writing import JsonObject, result_json
from blockfall.rules.errors import Fault, IllegalError
from blockfall.rules.events import Event, Outcome, Reason
from blockfall.rules.game import Game
from blockfall.rules.seed import Seed


@dataclass(frozen=True, slots=True)
class Valid:
    game: Game
    result: Outcome
    events: tuple[Event, ...] = ()

    def as_json(self) -> JsonObject:
        players = [
            {"pieces": p.pieces, "rows": p.rows, "sent": p.sent, "stack": list(p.stack.rows)}
            for p in self.game.players
        ]
        return {"valid": True, "result": result_json(self.result), "players": players}


@dataclass(frozen=True, slots=True)
class Invalid:
    code: Problem | Fault
    error: str
    event: int | None = None  # The place of the first illegal event, if the fault is in one.

    @classmethod
    def because(cls, error: MalformedError | IllegalError, event: int | None = None) -> "Invalid":
        code = error.fault if isinstance(error, IllegalError) else error.problem
        return cls(code, str(error), event)

    def as_json(self) -> JsonObject:
        return {"valid": False, "event": self.event, "error": self.error, "code": self.code.value}


Verdict = Valid | Invalid


def verify_file(content: bytes) -> Verdict:
    try:
        document = read_file(content)
    except MalformedError as error:
        return Invalid.because(error)
    return verify(document)


def verify(document: object) -> Verdict:
    """The verdict on a record that has been parsed from JSON."""
    try:
        record = read_record(document)
    except MalformedError as error:
        return Invalid.because(error)
    seed = Seed(record.seed)
    if seed.commitment != record.commitment:
        return Invalid(Problem.WRONG_COMMITMENT, "The commitment is not the SHA-256 of the seed.")
    game = Game.new(seed)
    if record.started_at is None:
        return _verify_called_off(record, game)
    events = []
    for index, raw in enumerate(record.raw_events):
        try:
            events.append(read_event(raw))
            game = game.apply(events[-1])
        except (MalformedError, IllegalError) as error:
            return Invalid.because(error, index)
    try:
        return Valid(game.conclude(record.result), record.result, tuple(events))
    except IllegalError as error:
        return Invalid.because(error)


def _verify_called_off(record: Record, game: Game) -> Verdict:
    result = record.result
    lawful = (
        (Reason.ABANDONED, Reason.VOID)
        if result.winner is None
        else (Reason.FORFEIT, Reason.RESIGNATION)
    )
    if result.t != 0 or result.reason not in lawful:
        return Invalid(Problem.NEVER_STARTED, "A match that never started cannot have this result.")
    if record.raw_events:
        return Invalid(Problem.NEVER_STARTED, "A match that never started has no events.", 0)
    return Valid(game, result)
