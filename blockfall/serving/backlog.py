"""Parses only so much of the sockets' input in one turn of the event loop.

Most of a message's cost is the server's own, and comes before the app can refuse it. Left alone,
a crowd that sends all at once is parsed all at once, and every game stands still meanwhile.

A game's clock cannot see a wait here. So a player's socket has a slice of its own in every turn.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from blockfall.sockets.load import FAVOUR

# About 35 placements, or 140 pings.
BYTES_A_TURN = 4096
SLICE_BYTES = 512
# No socket that keeps to its limits gets this far ahead.
MOST_WAITING_BYTES = 1024 * 1024


class Backlog:
    """The shortest wait is served first, so a page's ping goes past a flood."""

    def __init__(self) -> None:
        self._waiting: dict[Intake, None] = {}
        self._left = BYTES_A_TURN
        self._is_next_turn_due = False

    def has_room_for(self, size: int) -> bool:
        self._expect_turn()
        if size > min(self._left, SLICE_BYTES):
            return False
        self._left -= size
        return True

    def add(self, intake: "Intake") -> None:
        self._waiting[intake] = None

    def _expect_turn(self) -> None:
        if not self._is_next_turn_due:
            self._is_next_turn_due = True
            asyncio.get_running_loop().call_soon(self._next_turn)

    def _next_turn(self) -> None:
        self._left, self._is_next_turn_due = BYTES_A_TURN, False
        for intake in sorted(self._waiting, key=lambda each: len(each.unread)):
            if intake.is_favoured or self.has_room_for(min(len(intake.unread), SLICE_BYTES)):
                intake.parse_slice()
                if not intake.unread:
                    del self._waiting[intake]
        if self._waiting:
            self._expect_turn()


class Intake:
    """One socket's input, on its way to the server's parser."""

    def __init__(
        self,
        parse: Callable[[bytes], None],
        is_closing: Callable[[], bool],
        hang_up: Callable[[], None],
        extensions: dict[str, Any],
    ) -> None:
        """Through the `extensions` of the socket's ASGI scope, the app tells of a player."""
        self.unread = bytearray()
        self._parse, self._is_closing, self._hang_up = parse, is_closing, hang_up
        self._is_ignored = self.is_favoured = False
        self._extensions = extensions
        extensions[FAVOUR] = {"ask": lambda: setattr(self, "is_favoured", True)}

    def feed(self, data: bytes) -> None:
        if self._is_ignored:
            return
        has_own_room = self.is_favoured and len(data) <= SLICE_BYTES
        if not self.unread and (has_own_room or backlog.has_room_for(len(data))):
            self._parse(data)
        elif len(self.unread) > MOST_WAITING_BYTES:
            self._ignore()
        else:
            self.unread += data
            backlog.add(self)

    def parse_slice(self) -> None:
        if self._is_closing() and len(self.unread) > SLICE_BYTES:
            self._ignore()
        elif data := bytes(self.unread[:SLICE_BYTES]):
            del self.unread[:SLICE_BYTES]
            self._parse(data)

    def end(self) -> None:
        """The connection has gone. What a player sent just before still counts.

        A crowd's does not, or it could have all its input parsed at once by hanging up.
        """
        if self.is_favoured and self.unread and not self._is_closing():
            self._parse(bytes(self.unread[:BYTES_A_TURN]))
        self.unread.clear()
        self._extensions.pop(FAVOUR, None)  # Or the socket would refer to itself through this.

    def _ignore(self) -> None:
        """Its answer to our close is lost with the rest, so give it a moment to read ours."""
        self.unread.clear()
        self._is_ignored = True
        asyncio.get_running_loop().call_later(1, self._hang_up)


backlog = Backlog()
