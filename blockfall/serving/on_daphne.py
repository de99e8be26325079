"""Holds daphne to the limits of `web`."""

import asyncio
import random
import threading
from collections.abc import Callable
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server, reactor
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from django.core.management import CommandError

from blockfall.serving import tabs, web
from blockfall.serving.accepting import accept_gradually
from blockfall.serving.admission import Admission, Application
from blockfall.serving.backlog import Intake
from blockfall.serving.bodies import limit_requests

# daphne looks at every connection this often, and pings those that are due.
_CHECK_SECONDS = 2


def run(application: Application, host: str, port: int, on_ready: Callable[[], None]) -> None:
    binds = application.binds if isinstance(application, Admission) else lambda path: True

    def get_ready() -> None:
        # autobahn rounds this timer down to a whole second. At its default of 1 it can fire at
        # once, and cut the connection before a game's last message has left.
        server.ws_factory.setProtocolOptions(closeHandshakeTimeout=web.CLOSE_TIMEOUT_SECONDS)
        server.ws_factory.protocol = _Socket
        limit_requests(server.http_factory, binds)
        reactor.addSystemEventTrigger("before", "shutdown", web.limit_shutdown)
        on_ready()

    [endpoint] = build_endpoint_description_strings(host=host, port=port)
    server = _Server(
        application,
        endpoints=[f"{endpoint}:backlog={web.LISTEN_QUEUE}"],
        websocket_max_message_size=web.message_cap(),
        websocket_max_frame_size=web.message_cap(),
        ping_interval=web.PING_EVERY_SECONDS,
        ping_timeout=web.PING_TIMEOUT_SECONDS,
        ready_callable=get_ready,
        root_path=(settings.FORCE_SCRIPT_NAME or "").rstrip("/"),
        # Django's reloader runs the server in a thread, which cannot have any.
        signal_handlers=threading.current_thread() is threading.main_thread(),
    )
    server.run()
    if server.abort_start:
        raise CommandError(f"Cannot listen on {host}, port {port}.")


class _Server(Server):  # type: ignore[misc]
    def listen_success(self, port: object) -> None:
        super().listen_success(port)
        accept_gradually(port)

    def create_application(self, protocol: object, scope: dict[str, Any]) -> object:
        if isinstance(protocol, _Socket):
            protocol.extensions = scope.setdefault("extensions", {})
        return super().create_application(protocol, scope)

    def kill_all_applications(self) -> object:
        # daphne stumbles over a connection that has no application, and leaves the rest running.
        ended: asyncio.Future[None] = asyncio.Future()
        ended.set_result(None)
        for details in self.connections.values():
            details.setdefault("application_instance", ended)
        return super().kill_all_applications()


class _Socket(WebSocketProtocol):  # type: ignore[misc]
    extensions: dict[str, Any]
    _rests = _checks_to_skip = 0
    _intake: Intake | None = None

    def dataReceived(self, data: bytes) -> None:  # noqa: N802
        (self._intake.feed if self._intake else super().dataReceived)(data)

    def connectionLost(self, reason: object) -> None:  # noqa: N802
        if self._intake:
            self._intake.end()
            self._intake = None
        super().connectionLost(reason)
        # Its result is this socket, and such a cycle would last until a full collection.
        self.is_closed.addCallback(lambda _: None)

    def onOpen(self) -> None:  # noqa: N802
        super().onOpen()
        self._intake = Intake(
            super().dataReceived,
            is_closing=lambda: self.state != self.STATE_OPEN,
            hang_up=lambda: self.dropConnection(abort=True),
            extensions=self.extensions,
        )
        if tabs.is_tab(self.request.path):
            self._rests = web.PING_TAB_EVERY_SECONDS // _CHECK_SECONDS - 1
            self._checks_to_skip = random.randint(0, self._rests)  # Or a crowd is pinged at once.

    def check_timeouts(self) -> None:
        self._checks_to_skip -= 1
        if self._checks_to_skip < 0:
            self._checks_to_skip = self._rests
            super().check_timeouts()
