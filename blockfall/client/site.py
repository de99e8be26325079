"""Opens a site's sockets, and opens them again when they break."""

import asyncio
import json
import logging
import secrets
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import closing, suppress
from http import HTTPStatus
from itertools import chain, count, repeat
from typing import Any
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from blockfall.protocol.closing import CloseCode

logger = logging.getLogger(__name__)

Message = dict[str, Any]

RETRY_SECONDS = (0, 0.25, 0.5, 1)  # The last one repeats: a piece's deadline does not wait.
OVER_LIMIT_SECONDS = 3
STEADY_SECONDS = 2  # A socket that lasted this long starts the pauses afresh.
SILENCE_SECONDS = 5
PING_SECONDS = 2  # By these the site tells a client that thinks from one that is cut off.

_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}
# Not 1000: daphne and proxies close in good order too. The last `state` is what ends a game.
_FINAL = (CloseCode.TAKEN_OVER, CloseCode.NO_SUCH_MATCH)


class RefusedError(Exception):
    """The site will not have this client, and asking again would not help."""


def socket_root(url: str) -> str:
    """Where the sockets are, given the lobby's address. Raises `ValueError`."""
    parts = urlsplit(url)
    if parts.scheme not in _SCHEMES or not parts.hostname or parts.username or parts.port == 0:
        raise ValueError(url)
    return f"{_SCHEMES[parts.scheme]}://{parts.netloc}{parts.path.rstrip('/')}/ws/"


class Link:
    """An open socket that pings until `close`. `send` and `receive` raise `ConnectionClosed`."""

    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection
        self._pinging: set[asyncio.Task[None]] = set()
        self.ping_after(chain([0], repeat(PING_SECONDS)))

    def ping_after(self, pauses: Iterable[float]) -> None:
        task = asyncio.create_task(self._ping_after(pauses))
        self._pinging.add(task)
        task.add_done_callback(self._pinging.discard)

    def close(self) -> None:
        for task in self._pinging:
            task.cancel()

    async def send(self, kind: str, **keys: object) -> None:
        await self._connection.send(json.dumps({"type": kind, **keys}))

    async def receive(self) -> Message:
        """Safe to cancel: no message is lost."""
        message: Message = json.loads(await self._connection.recv())
        if message["type"] == "limit":
            logger.warning("Went past the site's limit %s", message["limit"])
        return message

    async def _ping_after(self, pauses: Iterable[float]) -> None:
        with suppress(ConnectionClosed):
            for seconds in pauses:
                await asyncio.sleep(seconds)
                await self.send("ping", id=0)


class Site:
    def __init__(self, roots: Sequence[str], *, quiet_seconds: float = 0) -> None:
        """`roots` come from `socket_root`, and all lead to the same site.

        For its first `quiet_seconds` the site may be starting, so its silence is not logged.
        """
        self._quiet_until = time.monotonic() + quiet_seconds
        self._roots = deque(roots)
        self.is_reachable = False  # As of the latest try.
        self._has_complained = False

    async def attend(
        self, route: str, token: str, converse: Callable[[Link], Awaitable[None]]
    ) -> CloseCode | None:
        """Run `converse` on a socket, and on a new one each time that it breaks.

        Gives the code of a close that is for good, or None if `converse` returned.
        """
        failures, loop = 0, asyncio.get_running_loop()
        page, attempts = secrets.token_hex(4), count(1)
        while True:
            root, began, code = self._roots[0], loop.time(), None
            url = f"{root}{route}?page={page}&attempt={next(attempts)}"
            try:
                async with self._open(url, token) as connection:
                    self.is_reachable, self._has_complained = True, False
                    with closing(Link(connection)) as link:
                        await converse(link)
                    return None
            except ConnectionClosed as closed:
                code = closed.rcvd and closed.rcvd.code
            except (OSError, WebSocketException) as error:
                self._note_failure(root, error)
            if code in _FINAL:
                return CloseCode(code)
            if code == CloseCode.SIGNED_OUT:
                raise RefusedError("The token has been revoked, or its account closed.")
            failures = 0 if loop.time() - began > STEADY_SECONDS else failures + 1
            pause = RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)]
            await asyncio.sleep(OVER_LIMIT_SECONDS if code == CloseCode.OVER_LIMIT else pause)

    def _open(self, url: str, token: str) -> connect:
        return connect(
            url,
            additional_headers={"Authorization": f"Bearer {token}"},
            proxy=None,
            ping_interval=SILENCE_SECONDS,
            ping_timeout=2 * SILENCE_SECONDS,
            close_timeout=1,
        )

    def _note_failure(self, root: str, error: Exception) -> None:
        self.is_reachable = False
        if isinstance(error, InvalidStatus) and error.response.status_code == HTTPStatus.FORBIDDEN:
            raise RefusedError(f"{root} refused the token.") from None
        if not self._has_complained and time.monotonic() >= self._quiet_until:
            self._has_complained = True
            why = str(error) or type(error).__name__
            logger.warning("Cannot reach %s; trying until it answers: %s", root, why)
        if self._roots[0] == root:
            self._roots.rotate(-1)
