"""Checks a record against the rules, from its seed and its events alone."""

from dataclasses import dataclass

from blockfall.record.reading import MalformedError, Record, read_event, read_file, read_record
from blockfall.record.writing import JsonObject, result_json
from blockfall.rules.errors import IllegalError
from blockfall.rules.events import Outcome, Reason
from blockfall.rules.game import Game
from blockfall.rules.seed import Seed


@dataclass(frozen=True, slots=True)
class Valid:
    game: Game
    result: Outcome

    def as_json(self) -> JsonObject:
        players = [
            {"pieces": p.pieces, "rows": p.rows, "sent": p.sent, "stack": list(p.stack.rows)}
            for p in self.game.players
        ]
        return {"valid": True, "result": result_json(self.result), "players": players}


@dataclass(frozen=True, slots=True)
class Invalid:
    error: str
    event: int | None = None  # The place of the first illegal event, if the fault is in one.

    def as_json(self) -> JsonObject:
        return {"valid": False, "event": self.event, "error": self.error}


Verdict = Valid | Invalid


def verify_file(content: bytes) -> Verdict:
    try:
        document = read_file(content)
    except MalformedError as error:
        return Invalid(str(error))
    return verify(document)


def verify(document: object) -> Verdict:
    """The verdict on a record that has been parsed from JSON."""
    try:
        record = read_record(document)
    except MalformedError as error:
        return Invalid(str(error))
    seed = Seed(record.seed)
    if seed.commitment != record.commitment:
        return Invalid("The commitment is not the SHA-256 of the seed.")
    game = Game.new(seed)
    if record.started_at is None:
        return _verify_called_off(record, game)
    for index, raw in enumerate(record.raw_events):
        try:
            game = game.apply(read_event(raw))
        except (MalformedError, IllegalError) as error:
            return Invalid(str(error), index)
    try:
        return Valid(game.conclude(record.result), record.result)
    except IllegalError as error:
        return Invalid(str(error))


def _verify_called_off(record: Record, game: Game) -> Verdict:
    result = record.result
    lawful = (
        (Reason.ABANDONED, Reason.VOID)
        if result.winner is None
        else (Reason.FORFEIT, Reason.RESIGNATION)
    )
    if result.t != 0 or result.reason not in lawful:
        return Invalid("A match that never started cannot have this result.")
    if record.raw_events:
        return Invalid("A match that never started has no events.", 0)
    return Valid(game, result)
