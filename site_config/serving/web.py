"""The site's web server."""

from collections.abc import Callable

from blockfall.conf import config
from blockfall.serving.web import (
    CLOSE_TIMEOUT_SECONDS,
    LISTEN_QUEUE,
    PING_EVERY_SECONDS,
    PING_TIMEOUT_SECONDS,
    serve,
)
from site_config.asgi import application

__all__ = [
    "CLOSE_TIMEOUT_SECONDS",
    "LISTEN_QUEUE",
    "PING_EVERY_SECONDS",
    "PING_TIMEOUT_SECONDS",
    "config",
    "run_web_server",
]


def run_web_server(
    host: str, port: int, on_ready: Callable[[], None], server: str = "daphne"
) -> None:
    serve(application, host, port, on_ready, server)
