"""What a site's `asgi.py` needs from the app."""

from typing import Any

from django.urls import path

from blockfall.live.consumer import GameConsumer
from blockfall.live.heartbeat import start as start_heartbeat
from blockfall.lobby.consumer import LobbyConsumer

__all__ = ["socket_urlpatterns", "start_heartbeat"]


def socket_urlpatterns(prefix: str = "") -> list[Any]:
    """Routes for a `URLRouter`, under the prefix that `blockfall.urls` is included at.

    The sockets check origin and session themselves, so they need no middleware.
    """
    routes: dict[str, Any] = {"ws/games/<int:match_id>/": GameConsumer, "ws/lobby/": LobbyConsumer}
    return [path(prefix + route, consumer.as_asgi()) for route, consumer in routes.items()]
