"""Conversations with a real server, written down step by step and played back."""

import json
import time
from contextlib import ExitStack

from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.releases.interface.comparing import ANY_TEXT, losses
from tests.support.clock import shared_clock
from tests.support.members import session_cookie
from tests.support.sockets import TIMEOUT

WORDING = ("detail", "html")  # Free to change, so long as they are text.


class LostError(Exception):
    pass


class Conversation(ExitStack):
    """A step is `[method, *arguments]`. Messages that no step asks for are passed over.

    The lobby answers in rounds, so there `in_order` is false: only one type's messages have one.
    """

    def __init__(self, stage, *, in_order):
        super().__init__()
        self.steps = []
        self._stage, self._in_order = stage, in_order
        self._sockets, self._unread = {}, {}

    def open(self, who, path, token=None):
        """`who` is a member of the stage or else a visitor, until a slash: `left/again`."""
        self.steps.append(["open", who, path])
        server, player = self._stage.server, self._stage.players.get(who.partition("/")[0])
        headers = {"Cookie": session_cookie(player.user)} if player else {}
        opening = {"origin": server.url, "open_timeout": TIMEOUT, "proxy": None, "max_queue": None}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        try:
            socket = connect(server.ws_url + path, additional_headers=headers, **opening)
            self._sockets[who], self._unread[who] = self.enter_context(socket), []
        except InvalidStatus as error:
            raise LostError(f"{path} does not open for {who}: {error}") from None

    def send(self, who, message):
        self.steps.append(["send", who, message])
        self._sockets[who].send(json.dumps(message))

    def wait(self, ms):
        self.steps.append(["wait", ms])
        shared_clock().advance(ms)

    def hear(self, who, wanted):
        """Read up to a message that has all of `wanted`, and write it down whole."""
        kind, unread, nearest = wanted["type"], self._unread[who], []
        deadline = time.monotonic() + TIMEOUT
        while True:
            message = next((each for each in unread if each["type"] == kind), None)
            if message is None:
                try:
                    unread.append(json.loads(self._sockets[who].recv(deadline - time.monotonic())))
                except (TimeoutError, ConnectionClosed):
                    raise LostError("; ".join(nearest) or f"{kind} is gone: {unread}") from None
                continue
            index = unread.index(message)
            del unread[0 if self._in_order else index : index + 1]
            if not (lost := list(losses(wanted, message, kind))):
                worded = {key: ANY_TEXT for key in WORDING if key in message}
                self.steps.append(["hear", who, message | worded])
                return message
            if all(loss.endswith(" is gone") for loss in lost):
                raise LostError("; ".join(lost))  # It is the very message, less some keys.
            nearest = min(lost, nearest or lost, key=len)

    def closed(self, who, code):
        self.steps.append(["closed", who, code])
        try:
            while True:
                self._sockets[who].recv(TIMEOUT)
        except TimeoutError:
            raise LostError(f"the socket stays open, and was closed with {code}") from None
        except ConnectionClosed as closed:
            if (today := closed.rcvd and closed.rcvd.code) != code:
                raise LostError(f"the close code was {code}, and is {today}") from None


def replay(steps, stage, *, in_order):
    with Conversation(stage, in_order=in_order) as talk:
        for line, (method, *arguments) in enumerate(steps, 2):
            try:
                getattr(talk, method)(*arguments)
            except (LostError, ConnectionClosed) as error:
                yield f"line {line} ({method} {arguments[0]}): {error}"
                return
