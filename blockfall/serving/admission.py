"""Lets only a few requests run at once, so that a crowd of them never holds up a game.

Django gives each request a thread and a database connection, with no limit. Those threads compete
with the event loop, which carries the moves, for the interpreter and for the pool.
"""

import os
import re
from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from typing import Any

from django.conf import settings

from blockfall import metrics
from blockfall.serving import budgets
from blockfall.serving.queues import Limits, Queue, Turn, current_turn
from blockfall.serving.refusals import refusal
from blockfall.web.arrival import stamped
from blockfall.web.paths import pages_prefix, within_site

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[..., Awaitable[None]]

# A hash keeps a core busy for a good part of a second, so half of the cores are left to games.
_HASHES = min(max((os.cpu_count() or 1) // 2, 1), 4)
LIMITS = {
    "pages": Limits(at_once=3, waiting=500, seconds=15, narrows=True),
    "accounts": Limits(at_once=_HASHES, waiting=200, seconds=120),
    "games": Limits(at_once=2, waiting=1000, seconds=30),
    "files": Limits(at_once=4, waiting=5000, seconds=30),
}
NEVER_WAIT = ("/healthz", "/metrics")
# A game's page, what it asks before it connects again, and a run's log. A clock runs for these.
_TIMED = re.compile(r"(ws/)?games/\d+/|runs/finish/")
# The name of a form's field, however the form is encoded.
_PASSWORD = re.compile(rb'password\d?["=]')
_FORM_TYPES = (b"application/x-www-form-urlencoded", b"multipart/form-data")
_LONGEST_LOGIN = 16 * 1024


class Admission:
    """ASGI middleware around Django's handler. Sockets pass straight through.

    So does a request whose path it is told not to `bind`, unless that is a form with a password.
    """

    def __init__(
        self,
        application: Application,
        limits: Mapping[str, Limits] = LIMITS,
        binds: Callable[[str], bool] = lambda path: True,
    ) -> None:
        self.binds = binds
        self._application = application
        self._queues = {name: Queue(name, each) for name, each in limits.items()}
        self._prefix = pages_prefix()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        is_bound = scope.get("type", "http") == "http" and self.binds(scope["path"])
        if not (is_bound or _is_small_form(scope)):
            await self._application(scope, receive, send)
            return
        # The body comes first, or a slow sender would sit in a slot.
        body = await _read_body(scope, receive, send)
        if body is None:
            return
        route = within_site(scope["path"]).removeprefix(self._prefix)
        if f"/{route}" in NEVER_WAIT or not (is_bound or _PASSWORD.search(body)):
            await self._application(scope, _replaying(body, receive), send)
            return
        queue = self._queues[_queue_for(scope, route, body)]
        # A hash lets go of the interpreter, and a player must always find the way to their game.
        budget = budgets.PageBudget(scope, route) if queue.name == "pages" else None
        if budget and budget.is_spent:
            metrics.REQUESTS_REFUSED.labels(queue.name, "budget").inc()
            await _refuse(HTTPStatus.SERVICE_UNAVAILABLE, scope, send)
            return
        # Nobody can log in without the form, so its page may wait as long as a login.
        is_form = queue.name == "pages" and _is_for_account(scope)
        patience = (self._queues["accounts"] if is_form else queue).limits.seconds
        scope, turn = stamped(scope), Turn(queue)
        token = current_turn.set(turn)
        try:
            # All that can follow a whole request is the news that its visitor has gone.
            if reason := await turn.wait(receive(), patience):
                metrics.REQUESTS_REFUSED.labels(queue.name, reason).inc()
                if reason != "gone":
                    await _refuse(HTTPStatus.SERVICE_UNAVAILABLE, scope, send)
            else:
                await self._application(scope, _replaying(body, receive), _sharing(turn, send))
        finally:
            if budget:
                budget.charge(turn.cost)
            turn.end_after(budgets.rest_after(turn.cost) if budget else 0)
            current_turn.reset(token)


def _is_small_form(scope: Message) -> bool:
    if scope.get("method") != "POST":
        return False
    headers = dict(scope["headers"])
    length, kind = headers.get(b"content-length", b""), headers.get(b"content-type", b"")
    most = min(_LONGEST_LOGIN, settings.DATA_UPLOAD_MAX_MEMORY_SIZE or _LONGEST_LOGIN)
    return kind.startswith(_FORM_TYPES) and length.isdigit() and int(length) <= most


def _queue_for(scope: Message, route: str, body: bytes) -> str:
    if settings.STATIC_URL and scope["path"].startswith(settings.STATIC_URL):
        return "files"
    if _TIMED.fullmatch(route):
        return "games"
    if scope["method"] == "POST" and (_is_for_account(scope) or _PASSWORD.search(body)):
        return "accounts"
    return "pages"


def _is_for_account(scope: Message) -> bool:
    path: str = scope["path"]
    return path.startswith("/accounts/") and path != "/accounts/logout/"


async def _read_body(scope: Message, receive: Receive, send: Send) -> bytes | None:
    """None if the visitor has gone, or has been refused."""
    limit, body = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, bytearray()
    stated, has_more = dict(scope["headers"]).get(b"content-length", b""), True
    while limit is None or max(int(stated) if stated.isdigit() else 0, len(body)) <= limit:
        if not has_more:
            return bytes(body)
        if (message := await receive())["type"] != "http.request":
            return None
        body += message.get("body", b"")
        has_more = message.get("more_body", False)
    metrics.BODIES_REFUSED.inc()
    await _refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, scope, send)
    return None


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body}]

    async def receive_again() -> Message:
        return unread.pop() if unread else await receive()

    return receive_again


def _sharing(turn: Turn, send: Send) -> Send:
    """A download of unknown length goes to the back of the queue after each piece.

    A stream of events has no end and mostly waits, so it leaves the queue.
    """
    is_download = False

    async def send_and_share(message: Message) -> None:
        nonlocal is_download
        await send(message)
        if message["type"] == "http.response.start":
            headers = {name.lower(): value for name, value in message["headers"]}
            if headers.get(b"content-type", b"").startswith(b"text/event-stream"):
                turn.end()
            else:
                is_download = b"content-length" not in headers
        elif is_download and message.get("more_body"):
            turn.end()
            await turn.take()

    return send_and_share


async def _refuse(status: HTTPStatus, scope: Message, send: Send) -> None:
    headers, body = refusal(status, dict(scope["headers"]).get)
    await send({"type": "http.response.start", "status": status.value, "headers": headers})
    await send({"type": "http.response.body", "body": body})
