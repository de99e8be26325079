"""Opens a member's games download: records one after another, each with the extra key `game`."""

import re
from collections.abc import Iterator

from blockfall.record.files import MAX_BYTES, decode, parse
from blockfall.record.problems import MalformedError, Problem
from blockfall.record.verifying import Invalid, Verdict, verify

MAX_DOWNLOAD_BYTES = 256 * 1024 * 1024

# Inside JSON, only "[", "," or ":" can come before a "{". So this finds where the next game
# begins even if an editor has indented the games, or the one before is damaged.
_BETWEEN_GAMES = re.compile(r"(?<=[^\[,: \t\r\n\ufeff])[ \t]*[\r\n][ \t\r\n\ufeff]*(?=\{)")


def is_download(content: bytes) -> bool:
    """Whether a file that begins so has several games. A download of one game is a record."""
    games = _BETWEEN_GAMES.split(decode(content[:MAX_BYTES]), maxsplit=2)[:2]
    # The second game tells if the first is damaged. Text before one game is no such damage.
    return len(games) > 1 and "{" in games[0] and any(map(_is_from_download, games))


def verify_download(content: bytes) -> Iterator[Verdict]:
    """A verdict on each game in turn."""
    if len(content) > MAX_DOWNLOAD_BYTES:
        yield Invalid(Problem.TOO_LARGE, "The download is over 256 MB; split it between lines.")
        return
    for line, text in _games(decode(content)):
        verdict = _verify_game(text, line)
        if isinstance(verdict, Invalid):
            verdict = Invalid(verdict.code, f"Game at line {line}: {verdict.error}", verdict.event)
        yield verdict


def _is_from_download(text: str) -> bool:
    try:
        game = parse(text)
    except MalformedError:
        return False
    return isinstance(game, dict) and {"format", "game"} <= game.keys()


def _games(text: str) -> Iterator[tuple[int, str]]:
    line, start = 1, 0
    for gap in _BETWEEN_GAMES.finditer(text):
        yield line, text[start : gap.start()]
        line, start = line + text.count("\n", start, gap.end()), gap.end()
    yield line, text[start:]


def _verify_game(text: str, line: int) -> Verdict:
    if len(text) > MAX_BYTES:
        return Invalid(Problem.TOO_LARGE, "It is over 1 MB, which is more than any game record.")
    try:
        return verify(parse(text, line))
    except MalformedError as error:
        return Invalid.because(error)
