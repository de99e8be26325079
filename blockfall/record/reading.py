"""Reads a record as people really save it, and says what is wrong with anything else."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from blockfall.record.writing import FORMAT, JsonObject
from blockfall.rules.events import SEATS, Drop, Event, Hold, Outcome, Place, Reason, Resign
from blockfall.rules.pieces import PIECES, Pose

MAX_BYTES = 1024 * 1024

_HEX_32_BYTES = re.compile(r"[0-9a-fA-F]{64}")
_Choice = TypeVar("_Choice")


class MalformedError(Exception):
    """Not a record at all, as against the record of an illegal game. Its text is a sentence."""


@dataclass(frozen=True, slots=True)
class Record:
    seed: str
    commitment: str
    names: tuple[str, ...]
    started_at: datetime | None
    # Left unread, so that an illegal event is reported before a malformed one that follows it.
    raw_events: list[object]
    result: Outcome


def read_file(content: bytes) -> object:
    """The JSON in a file, in any Unicode encoding, with or without a byte order mark."""
    if len(content) > MAX_BYTES:
        raise MalformedError("The file is over 1 MB, which is more than any game record.")
    try:
        # Only names can hold anything but ASCII, so a legacy encoding changes no verdict.
        text = content.decode(json.detect_encoding(content), errors="replace").strip()
        if not text:
            raise MalformedError("The file is empty.")
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise MalformedError(_explain(error)) from None
    except (RecursionError, ValueError):
        raise MalformedError("The file is nested too deeply or has a huge number.") from None


def _explain(error: json.JSONDecodeError) -> str:
    if not error.doc.startswith(("{", "[")):
        return "The file is not JSON, so it is not a game record."
    if error.doc.count("{") > error.doc.count("}"):
        return "The file is cut off before the end of the record."
    return f"The file is not valid JSON at line {error.lineno}, column {error.colno}."


def read_record(document: object) -> Record:
    if not isinstance(document, dict) or "format" not in document:
        raise MalformedError("The file is JSON, but not a Blockfall game record.")
    if document["format"] != FORMAT:
        raise MalformedError(f'The file\'s format is not "{FORMAT}".')
    players, events = _field(document, "players"), _field(document, "events")
    if not isinstance(players, list) or len(players) != len(SEATS):
        raise MalformedError('"players" is not a list of two.')
    if not isinstance(events, list):
        raise MalformedError('"events" is not a list.')
    return Record(
        seed=_hex(document, "seed"),
        commitment=_hex(document, "commitment"),
        names=tuple(_text(_object(player, "A player"), "name") for player in players),
        started_at=_started_at(document),
        raw_events=events,
        result=_result(_object(_field(document, "result"), "The result")),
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
        raise MalformedError("A drop's deadline must equal its time.")
    return Drop(t, seat, piece, pose)


def _result(fields: JsonObject) -> Outcome:
    winner = None if _field(fields, "winner") is None else _seat(fields, "winner")
    return Outcome(_whole(fields, "t"), winner, _choice(fields, "reason", tuple(Reason)))


def _started_at(fields: JsonObject) -> datetime | None:
    if _field(fields, "started_at") is None:
        return None
    try:
        return datetime.fromisoformat(_text(fields, "started_at"))
    except ValueError:
        raise MalformedError('"started_at" is not an ISO 8601 time.') from None


def _object(value: object, what: str) -> JsonObject:
    if not isinstance(value, dict):
        raise MalformedError(f"{what} is not a JSON object.")
    return value


def _field(fields: JsonObject, key: str) -> object:
    if key not in fields:
        raise MalformedError(f'"{key}" is missing.')
    return fields[key]


def _text(fields: JsonObject, key: str) -> str:
    if not isinstance(value := _field(fields, key), str):
        raise MalformedError(f'"{key}" is not text.')
    return value


def _hex(fields: JsonObject, key: str) -> str:
    if not _HEX_32_BYTES.fullmatch(value := _text(fields, key)):
        raise MalformedError(f'"{key}" is not 64 hex digits.')
    return value.lower()


def _whole(fields: JsonObject, key: str) -> int:
    value = _field(fields, key)
    # JSON has one kind of number: 3.0 is 3, as it is to the check in the browser.
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise MalformedError(f'"{key}" is not a whole number.')


def _seat(fields: JsonObject, key: str) -> int:
    if (seat := _whole(fields, key)) not in SEATS:
        raise MalformedError(f'"{key}" is neither 0 nor 1.')
    return seat


def _choice(fields: JsonObject, key: str, choices: tuple[_Choice, ...]) -> _Choice:
    value = _field(fields, key)
    for choice in choices:
        if choice == value:
            return choice
    raise MalformedError(f'"{key}" is not one of {", ".join(map(str, choices))}.')
