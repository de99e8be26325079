"""Gets the JSON out of a file as people really save it, or says what kind of file it is."""

import json
import re
from typing import NoReturn

from blockfall.record.problems import MalformedError, Problem
from blockfall.record.writing import FORMAT

MAX_BYTES = 1024 * 1024
SEVERAL_RECORDS = (
    "The file is a list of records, but not a games download as the site gives it; "
    "save one game in a file of its own."
)

_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?', re.DOTALL)
# What editors and shells leave around a text: space, byte order marks, NUL and Ctrl-Z.
_PADDING = " \t\r\n\ufeff\x00\x1a"


def read_file(content: bytes) -> object:
    """The JSON in a file, in any Unicode encoding, with or without a byte order mark."""
    if len(content) > MAX_BYTES:
        too_large = "The file is over 1 MB, and is neither a game record nor a games download."
        raise MalformedError(Problem.TOO_LARGE, too_large)
    return parse(decode(content))


def decode(content: bytes) -> str:
    return content.decode(json.detect_encoding(content), errors="replace")


def parse(text: str, first_line: int = 1) -> object:
    """`first_line` is where `text` begins in its file."""
    try:
        # JSON has one kind of number. Reading all as doubles agrees with the check in the browser.
        return json.loads(text.strip(_PADDING), parse_int=float, parse_constant=_refuse_constant)
    except (RecursionError, ValueError) as error:
        raise _diagnose(text, error, first_line) from None


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"it has {name}")


def _diagnose(padded: str, error: Exception, first_line: int) -> MalformedError:
    if not (text := padded.strip(_PADDING)):
        return MalformedError(Problem.EMPTY, "The file is empty.")
    if re.match(r"<(!doctype )?html", text, re.IGNORECASE):
        advice = "download the game's record.json instead"
        return MalformedError(Problem.WEB_PAGE, f"The file is a web page; {advice}.")
    if not re.match(r"(\[[ \t\r\n]*)?\{", text):
        if f'"{FORMAT}"' in text:
            return MalformedError(Problem.TEXT_BEFORE, "The file has text before the record's {.")
        advice = "If it is compressed, unpack it first."
        return MalformedError(Problem.NOT_JSON, f"The file is not a game record in JSON. {advice}")
    structure = _STRING.sub("", text)
    if sum(map(structure.count, "{[")) > sum(map(structure.count, "}]")):
        return MalformedError(Problem.CUT_OFF, "The file is cut off before the end of the record.")
    if re.search(r'\}\r?\n\{[ \t\r\n]*"format"', text):
        return MalformedError(Problem.SEVERAL_RECORDS, SEVERAL_RECORDS)
    cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
    if isinstance(error, json.JSONDecodeError):
        line = first_line - 1 + padded[: padded.index(text[0])].count("\n") + error.lineno
        cause = f"see line {line}, column {error.colno}"
    return MalformedError(Problem.BAD_JSON, f"The file is not valid JSON: {cause}.")
