"""What both `serve` and `run_blockfall` run: a web server, the tasks and the computer."""

import gc
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

from django.core.management import CommandError
from django.urls import get_resolver

from blockfall.db import timeouts
from blockfall.live import heartbeat
from blockfall.serving.addresses import local_url
from blockfall.serving.admission import Application
from blockfall.serving.children import give_way_to_games
from blockfall.serving.computer import start_computer
from blockfall.serving.open_files import raise_open_files_limit

SERVERS = ("daphne", "uvicorn")
# A query lets go of the interpreter several times, and by default may wait 5 ms to get it back.
# At 1 ms a busy event loop is interrupted so often that it falls behind.
SWITCH_SECONDS = 0.003
# Games wait for each collection. So the lesser ones are small, and a full one, which walks every
# open socket, is rare: after a million new objects, if the old ones have grown by a quarter.
COLLECT_AFTER = (2000, 10, 40)


def require_server(server: str) -> None:
    if server == "uvicorn" and not (find_spec("uvicorn") and find_spec("uvloop")):
        raise CommandError('uvicorn is an extra. In the source folder: pip install ".[uvicorn]"')


def serve(
    application: Application,
    host: str,
    port: int,
    welcome: str,
    *,
    start_tasks: Callable[[], None] | None,
    has_computer: bool,
    has_games: bool = True,
    server: str = "daphne",
) -> None:
    """Run the site until SIGINT or SIGTERM, and print `welcome` once it is listening."""
    # Only now: importing daphne's server installs Twisted's reactor.
    if server == "uvicorn":
        from blockfall.serving.on_uvicorn import run
    else:
        from blockfall.serving.on_daphne import run

    raise_open_files_limit()
    timeouts.enforce()
    if has_games:
        heartbeat.start()
    else:
        give_way_to_games()
    if start_tasks:
        start_tasks()
    if has_computer:
        start_computer(local_url(host, port))
    # Load every view now, then spare each later collection a walk over all that start-up made.
    get_resolver().check()
    gc.freeze()
    gc.set_threshold(*COLLECT_AFTER)
    sys.setswitchinterval(SWITCH_SECONDS)
    run(application, host, port, partial(print, welcome, flush=True))
