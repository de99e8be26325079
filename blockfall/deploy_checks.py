"""What `check --deploy` says of settings that fail only in a crowd or a stall."""

from collections.abc import Iterator
from typing import Any

from celery import current_app
from django.conf import settings
from django.core import checks
from django.core.checks import CheckMessage
from django.core.checks import Warning as Caution

from blockfall.conf import config
from blockfall.connections import redis_database

# Two that a web process keeps, four for its sockets, and some for its pages.
ROOMY_POOL = 10
LONGEST_BACK_OFF_SECONDS = 10
_POSTGRES_HINT = "Start the database's OPTIONS from blockfall.connections.POSTGRES_OPTIONS."


@checks.register("blockfall", deploy=True)
def deployment(**kwargs: Any) -> list[CheckMessage]:
    return [*_postgres(), *_channel_layer(), *_broker()]


def _postgres() -> Iterator[CheckMessage]:
    default = settings.DATABASES["default"]
    if "postg" not in str(default.get("ENGINE")):
        return
    options: Any = default.get("OPTIONS", {})
    if pool := options.get("pool"):
        yield from _pool({} if pool is True else pool)
    if missing := [key for key in ("connect_timeout", "tcp_user_timeout") if not options.get(key)]:
        cause = f"Without {' and '.join(missing)}, a vanished database freezes games for minutes."
        yield Caution(cause, _POSTGRES_HINT, id="blockfall.W012")
    has_own = "statement_timeout" in options.get("options", "")
    if not has_own and not config().QUERY_SECONDS:
        cause = "A query can wait for a lock without end, and games behind it."
        yield Caution(cause, 'Set BLOCKFALL["QUERY_SECONDS"] = 10.', id="blockfall.W013")


def _pool(given: dict[str, Any]) -> Iterator[CheckMessage]:
    """The defaults are psycopg_pool's."""
    if (size := given.get("max_size") or given.get("min_size", 4)) < ROOMY_POOL:
        cause = f"The pool has {size} connections, of which a web process keeps two."
        yield Caution(cause, f"Give it a max_size of {ROOMY_POOL} or more.", id="blockfall.W010")
    if given.get("reconnect_timeout", 300) > LONGEST_BACK_OFF_SECONDS:
        cause = "The pool's back-off can keep the site down for as long again as an outage lasted."
        yield Caution(cause, _POSTGRES_HINT, id="blockfall.W011")


def _channel_layer() -> Iterator[CheckMessage]:
    layer = getattr(settings, "CHANNEL_LAYERS", {}).get("default", {})
    given = layer.get("CONFIG", {})
    is_pubsub = layer.get("BACKEND", "").endswith("RedisPubSubChannelLayer")
    if is_pubsub and "prefix" not in given and any(map(_database_of, given.get("hosts") or [])):
        yield Caution(
            "Redis's pub/sub ignores the database number, so this site hears others on its server.",
            'Use blockfall.connections.channel_layer(url), or give the layer a "prefix".',
            id="blockfall.W014",
        )


def _database_of(host: Any) -> int:
    if isinstance(host, dict):
        return int(host.get("db", 0)) or _database_of(host.get("address"))
    return redis_database(host) if isinstance(host, str) else 0


def _broker() -> Iterator[CheckMessage]:
    conf = current_app.conf
    is_redis = str(conf.broker_url).startswith("redis")
    if is_redis and not conf.broker_transport_options.get("socket_timeout"):
        yield Caution(
            "Celery waits without end for a Redis that has gone silent, and the sweep with it.",
            "Put blockfall.connections.REDIS_OPTIONS in CELERY_BROKER_TRANSPORT_OPTIONS.",
            id="blockfall.W015",
        )
