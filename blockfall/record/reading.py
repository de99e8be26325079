"""Reads a record from parsed JSON, and says which key is wrong in anything else."""

import re
from dataclasses import dataclass
from typing import TypeGuard, TypeVar

from blockfall.record.files import SEVERAL_RECORDS
from blockfall.record.problems import MalformedError, Problem
from blockfall.record.writing import FORMAT, JsonObject
from blockfall.rules.events import SEATS, Drop, Event, Hold, Outcome, Place, Reason, Resign
from blockfall.rules.pieces import PIECES, Pose

_HEX_32_BYTES = re.compile(r"[0-9a-fA-F]{64}")
_TIMESTAMP = re.compile(
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?", re.ASCII
)
_Choice = TypeVar("_Choice")


@dataclass(frozen=True, slots=True)
class Record:
    seed: str
    commitment: str
    names: tuple[str, ...]
    started_at: str | None
    # Left unread, so that an illegal event is reported before a malformed one that follows it.
    raw_events: list[object]
    result: Outcome


def read_record(document: object) -> Record:
    if isinstance(document, list) and document and _claims_format(document[0]):
        raise MalformedError(Problem.SEVERAL_RECORDS, SEVERAL_RECORDS)
    if not _claims_format(document):
        raise MalformedError(Problem.NOT_A_RECORD, "The file is JSON, but not a game record.")
    if document["format"] != FORMAT:
        raise MalformedError(Problem.WRONG_FORMAT, f'The file\'s format is not "{FORMAT}".')
    return Record(
        seed=_hex(document, "seed"),
        commitment=_hex(document, "commitment"),
        names=_names(document),
        started_at=_started_at(document),
        raw_events=_list(document, "events"),
        result=_result(_object(_field(document, "result"), '"result"')),
    )


def read_event(raw: object) -> Event:
    fields = _object(raw, "The event")
    t, seat = _whole(fields, "t"), _seat(fields, "seat")
    kind = _choice(fields, "type", ("place", "hold", "drop", "resign"))
    if kind == "hold":
        return Hold(t, seat)
    if kind == "resign":
        return Resign(t, seat)
    piece = _choice(fields, "piece", PIECES)
    pose = Pose(_whole(fields, "x"), _whole(fields, "y"), _whole(fields, "r"))
    if kind == "place":
        return Place(t, seat, piece, pose, _whole(fields, "keys"), _whole(fields, "seen"))
    if _whole(fields, "deadline") != t:
        raise _bad("deadline", "the drop's own time")
    return Drop(t, seat, piece, pose)


def _claims_format(value: object) -> TypeGuard[JsonObject]:
    return isinstance(value, dict) and "format" in value


def _names(fields: JsonObject) -> tuple[str, ...]:
    if len(players := _list(fields, "players")) != len(SEATS):
        raise _bad("players", "a list of two")
    return tuple(_text(_object(player, "A player"), "name") for player in players)


def _started_at(fields: JsonObject) -> str | None:
    if _field(fields, "started_at") is None:
        return None
    if not _TIMESTAMP.fullmatch(value := _text(fields, "started_at")):
        raise _bad("started_at", "a time such as 2026-12-25T10:00:00.000Z")
    return value


def _result(fields: JsonObject) -> Outcome:
    winner = None if _field(fields, "winner") is None else _seat(fields, "winner")
    reason = _choice(fields, "reason", tuple(Reason))
    return Outcome(_whole(fields, "t"), winner, reason)


def _bad(key: str, expected: str) -> MalformedError:
    return MalformedError(Problem.BAD_VALUE, f'"{key}" is not {expected}.')


def _object(value: object, what: str) -> JsonObject:
    if not isinstance(value, dict):
        raise MalformedError(Problem.BAD_VALUE, f"{what} is not a JSON object.")
    return value


def _field(fields: JsonObject, key: str) -> object:
    if key not in fields:
        raise MalformedError(Problem.MISSING_KEY, f'"{key}" is missing.')
    return fields[key]


def _list(fields: JsonObject, key: str) -> list[object]:
    if not isinstance(value := _field(fields, key), list):
        raise _bad(key, "a list")
    return value


def _text(fields: JsonObject, key: str) -> str:
    if not isinstance(value := _field(fields, key), str):
        raise _bad(key, "text")
    return value


def _hex(fields: JsonObject, key: str) -> str:
    if not _HEX_32_BYTES.fullmatch(value := _text(fields, key)):
        raise _bad(key, "64 hex digits")
    return value.lower()


def _whole(fields: JsonObject, key: str) -> int:
    value = _field(fields, key)
    # Not isinstance, to which True is a number.
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise _bad(key, "a whole number")


def _seat(fields: JsonObject, key: str) -> int:
    if (seat := _whole(fields, key)) not in SEATS:
        raise _bad(key, "0 or 1")
    return seat


def _choice(fields: JsonObject, key: str, choices: tuple[_Choice, ...]) -> _Choice:
    value = _field(fields, key)
    for choice in choices:
        if choice == value:
            return choice
    raise _bad(key, f"one of {', '.join(map(str, choices))}")
