"""One web server, with limits that suit a game. They are the same on daphne and on uvicorn."""

import gc
import logging
import os
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

from django.core.management import CommandError
from django.urls import get_resolver

from blockfall.conf import config
from blockfall.serving.admission import Application

logger = logging.getLogger(__name__)

SERVERS = ("daphne", "uvicorn")

PING_EVERY_SECONDS = 5
# Nothing waits for a tab, and there can be thousands.
PING_TAB_EVERY_SECONDS = 30
PING_TIMEOUT_SECONDS = 15
CLOSE_TIMEOUT_SECONDS = 5
# Longer than proxies keep a spare connection (Caddy: 2 minutes).
IDLE_SECONDS = 130
# Closing on unread bytes resets the connection, and the sender may then never see its refusal.
# So some more is read and thrown away, and the sender gets a moment to close first.
DISCARD_BYTES = 8 * 1024 * 1024
LINGER_SECONDS = 5
# After a restart every page connects at once, and one that finds the queue full waits a second.
LISTEN_QUEUE = 4096
# Python waits at exit for its threads, and one may be waiting for the database.
SHUTDOWN_SECONDS = 5
# A query lets go of the interpreter several times, and by default may wait 5 ms to get it back.
# At 1 ms a busy event loop is interrupted so often that it falls behind.
SWITCH_SECONDS = 0.003
# A full collection walks every open socket while the games wait, so it had better be rare.
COLLECT_AFTER = (10_000, 10, 100)


def require_server(server: str) -> None:
    if server == "uvicorn" and not (find_spec("uvicorn") and find_spec("uvloop")):
        raise CommandError('uvicorn is an extra. In the source folder: pip install ".[uvicorn]"')


def serve(
    application: Application,
    host: str,
    port: int,
    on_ready: Callable[[], None],
    server: str = "daphne",
) -> None:
    """Serve until SIGINT or SIGTERM."""
    # Only now: importing daphne's server installs Twisted's reactor.
    run = import_module(f"blockfall.serving.on_{server}").run
    # Load every view now, then spare each later collection a walk over all that start-up made.
    get_resolver().check()
    gc.freeze()
    gc.set_threshold(*COLLECT_AFTER)
    sys.setswitchinterval(SWITCH_SECONDS)
    run(application, host, port, on_ready)


def message_cap() -> int:
    """A server cuts off a longer message without naming a limit, so the app refuses first."""
    return 4 * config().MESSAGE_BYTES


def limit_shutdown() -> None:
    def leave() -> None:
        logger.warning("Stopping without waiting any longer for the database")
        os._exit(0)

    timer = threading.Timer(SHUTDOWN_SECONDS, leave)
    timer.daemon = True
    timer.start()
