"""One daphne server, with limits that suit a game."""

import asyncio
import gc
import logging
import os
import sys
import threading
from collections.abc import Callable

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server, reactor
from django.conf import settings
from django.core.management import CommandError
from django.urls import get_resolver

from blockfall.conf import config
from blockfall.serving.accepting import accept_gradually
from blockfall.serving.admission import Application
from blockfall.serving.bodies import limit_requests

logger = logging.getLogger(__name__)

PING_EVERY_SECONDS = 5
PING_TIMEOUT_SECONDS = 15
CLOSE_TIMEOUT_SECONDS = 5
# After a restart every page connects at once, and one that finds the queue full waits a second.
LISTEN_QUEUE = 4096
# Python waits at exit for its threads, and one may be waiting for the database.
SHUTDOWN_SECONDS = 5
# A query lets go of the interpreter several times, and by default may wait 5 ms to get it back.
SWITCH_SECONDS = 0.001
# A full collection walks every open socket while the games wait, so it had better be rare.
COLLECT_AFTER = (10_000, 10, 100)


def serve(application: Application, host: str, port: int, on_ready: Callable[[], None]) -> None:
    """Serve until SIGINT or SIGTERM."""

    def get_ready() -> None:
        # autobahn rounds this timer down to a whole second. At its default of 1 it can fire at
        # once, and cut the connection before a game's last message has left.
        server.ws_factory.setProtocolOptions(closeHandshakeTimeout=CLOSE_TIMEOUT_SECONDS)
        limit_requests(server.http_factory)
        reactor.addSystemEventTrigger("before", "shutdown", _limit_shutdown)
        on_ready()

    # daphne cuts off a longer message without a word, so the app gets to refuse first.
    message_cap = 4 * config().MESSAGE_BYTES
    [endpoint] = build_endpoint_description_strings(host=host, port=port)
    server = _Server(
        application,
        endpoints=[f"{endpoint}:backlog={LISTEN_QUEUE}"],
        websocket_max_message_size=message_cap,
        websocket_max_frame_size=message_cap,
        ping_interval=PING_EVERY_SECONDS,
        ping_timeout=PING_TIMEOUT_SECONDS,
        ready_callable=get_ready,
        root_path=(settings.FORCE_SCRIPT_NAME or "").rstrip("/"),
        # Django's reloader runs the server in a thread, which cannot have any.
        signal_handlers=threading.current_thread() is threading.main_thread(),
    )
    # Load every view now, then spare each later collection a walk over all that start-up made.
    get_resolver().check()
    gc.freeze()
    gc.set_threshold(*COLLECT_AFTER)
    sys.setswitchinterval(SWITCH_SECONDS)
    server.run()
    if server.abort_start:
        raise CommandError(f"Cannot listen on {host}, port {port}.")


class _Server(Server):  # type: ignore[misc]
    def listen_success(self, port: object) -> None:
        super().listen_success(port)
        accept_gradually(port)

    def kill_all_applications(self) -> object:
        # daphne stumbles over a connection that has no application, and leaves the rest running.
        ended: asyncio.Future[None] = asyncio.Future()
        ended.set_result(None)
        for details in self.connections.values():
            details.setdefault("application_instance", ended)
        return super().kill_all_applications()


def _limit_shutdown() -> None:
    def leave() -> None:
        logger.warning("Stopping without waiting any longer for the database")
        os._exit(0)

    timer = threading.Timer(SHUTDOWN_SECONDS, leave)
    timer.daemon = True
    timer.start()
