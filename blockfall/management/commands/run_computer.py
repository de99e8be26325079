import asyncio
import os
import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from django.core.management.base import BaseCommand, CommandError

from blockfall.client.site import socket_root
from blockfall.management.computer import ComputerProcess
from blockfall.views.sockets import socket_path

DEFAULT_URL = "http://127.0.0.1:8000"
NICENESS = 10


class Command(BaseCommand):
    help = "Play the computer's seats, until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--url",
            action="append",
            help=f"a web process or the proxy (default {DEFAULT_URL}); repeat it to give spares",
        )

    def handle(self, *args: Any, url: list[str] | None, **options: Any) -> None:
        try:
            roots = [urljoin(socket_root(each), socket_path("")) for each in url or [DEFAULT_URL]]
        except ValueError:
            raise CommandError(f"--url must look like {DEFAULT_URL}") from None
        if hasattr(os, "nice"):
            os.nice(NICENESS)  # On a busy machine, members' games come first.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            asyncio.run(ComputerProcess(roots).run())
