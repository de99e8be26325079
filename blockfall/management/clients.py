"""What the two commands that connect to a site share."""

import asyncio
import signal
from collections.abc import Coroutine
from contextlib import suppress

from django.core.management.base import CommandError

from blockfall.client.site import socket_root

DEFAULT_URL = "http://127.0.0.1:8000"


def root_of(url: str) -> str:
    try:
        return socket_root(url)
    except ValueError:
        raise CommandError(f"--url must look like {DEFAULT_URL}") from None


def run_until_stopped(work: Coroutine[None, None, None]) -> None:
    """Ctrl-C and SIGTERM both close the sockets, and end the process with status 0."""
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    # A process started in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        asyncio.run(work)
