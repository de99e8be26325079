"""Which names and addresses lead to this machine."""

import errno
import os
import socket
from argparse import ArgumentParser
from contextlib import suppress

from django.core.management import CommandError

EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 opens the site to the local network"
    )
    parser.add_argument("--port", type=int, default=8000)


def require_free_port(host: str, port: int) -> None:
    if not 0 < port < 2**16:
        raise CommandError(f"{port} is not a port: choose one from 1 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # It does not listen, or whoever waits for the server could take this for it.
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
            probe.bind((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is already in use: choose another with PORT= or --port."
            ) from None
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}") from None


def names_for(host: str) -> list[str]:
    """What a browser may call a server that listens on `host`, the most useful first."""
    if host not in EVERY_INTERFACE:
        return [f"[{host}]" if ":" in host else host]
    machine = socket.gethostname().lower().removesuffix(".local")
    return [*_network_address(), machine, f"{machine}.local"]


def local_url(host: str, port: int) -> str:
    """How a process on this machine reaches a server that listens on `host`."""
    return f"http://{names_for(EVERY_INTERFACE.get(host, host))[0]}:{port}"


def _network_address() -> list[str]:
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        # Connecting a datagram socket sends nothing: it only picks the outgoing interface.
        probe.connect(("192.0.2.1", 9))
        return [probe.getsockname()[0]]
    return []
