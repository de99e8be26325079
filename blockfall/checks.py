"""System checks for the mistakes that are easy to make when adding the app to a site."""

from collections.abc import Callable, Iterator
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.core.checks import CheckMessage, Error
from django.core.checks import Warning as Caution
from django.shortcuts import resolve_url
from django.template import TemplateDoesNotExist, engines
from django.template.backends.django import DjangoTemplates
from django.template.engine import Engine
from django.template.loader_tags import BlockNode, ExtendsNode
from django.urls import NoReverseMatch, is_valid_path, reverse
from django.utils.module_loading import import_string

from blockfall import conf
from blockfall.look import theme
from blockfall.serving import background

Findings = Iterator[CheckMessage]

IMPORTED_KEYS = ("CLOCK", "PLAYER_NAME", "USERS_NAMED", "MAY_PLAY")
BASE_TEMPLATE = "blockfall/base.html"
BASE_BLOCKS = ("title", "head", "body_class", "content", "scripts")
MIDDLEWARE = (
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
)
REQUEST_PROCESSOR = "django.template.context_processors.request"


def _check(find: Callable[[], Findings]) -> Callable[[], Findings]:
    def run(**kwargs: Any) -> list[CheckMessage]:
        return list(find())

    checks.register(run, "blockfall")
    return find


@_check
def own_settings() -> Findings:
    given = getattr(settings, "BLOCKFALL", {})
    if not isinstance(given, dict):
        yield Error("BLOCKFALL is not a dict.", "Write BLOCKFALL = {...}.", id="blockfall.E001")
        return
    for key, value in given.items():
        if key not in conf.KEYS:
            known = get_close_matches(str(key).upper(), conf.KEYS, n=1) or sorted(conf.KEYS)
            hint = f"Did you mean {' or '.join(known)}?"
            yield Error(f"BLOCKFALL has no key {key!r}.", hint, id="blockfall.E001")
            continue
        default = getattr(conf.Config(), key)
        if key == "THEME":
            yield from _theme(value)
        elif type(value) is not type(default) or (isinstance(value, int) and value < 0):
            hint = f"Give a value like the default, {default!r}."
            yield Error(f"BLOCKFALL[{key!r}] cannot be {value!r}.", hint, id="blockfall.E002")
        elif key in IMPORTED_KEYS and value != default and not callable(_imported(value)):
            hint = f"Give the dotted path of a function, like {default or 'club.rules.may_play'!r}."
            yield Error(f"BLOCKFALL[{key!r}] cannot be imported.", hint, id="blockfall.E003")


@_check
def django_settings() -> Findings:
    if not settings.USE_TZ:
        yield Error("Games need aware times.", "Set USE_TZ = True.", id="blockfall.E004")
    installed = [
        found for path in settings.MIDDLEWARE if isinstance(found := _imported(path), type)
    ]
    for path in MIDDLEWARE:
        if not any(path in map(_dotted_path, each.__mro__) for each in installed):
            hint = f"Add {path!r} to MIDDLEWARE."
            yield Error("The app's pages lack a middleware.", hint, id="blockfall.E005")
    if settings.SESSION_ENGINE.endswith(".signed_cookies"):
        yield Caution(
            "A session that lives in a cookie cannot be ended, so a socket outlives a logout.",
            "Use a SESSION_ENGINE that stores sessions on the server.",
            id="blockfall.W001",
        )


@_check
def urls() -> Findings:
    try:
        reverse("blockfall:game", args=[1])
    except NoReverseMatch:
        hint = 'Add path("blocks/", include("blockfall.urls")) to urlpatterns, with no namespace.'
        yield Error("The app's pages have no URLs.", hint, id="blockfall.E006")
    if not _has_login_page():
        hint = "Point it at your login view: visitors who want to play are sent there."
        yield Caution("LOGIN_URL leads nowhere.", hint, id="blockfall.W002")


@_check
def sockets() -> Findings:
    if (source := _asgi_source()) is None:
        hint = 'Set ASGI_APPLICATION = "mysite.asgi.application", and serve it with daphne.'
        yield Caution("Games need WebSockets, and so ASGI.", hint, id="blockfall.W003")
        return
    module = settings.ASGI_APPLICATION.rpartition(".")[0]
    for name in ("socket_urlpatterns", "start_heartbeat"):
        if f"{name}(".encode() not in source and not _is_wrapped():
            hint = "Wrap its application in blockfall.asgi.with_blockfall(), as in docs/hosting.md."
            yield Caution(f"{module} does not seem to call {name}.", hint, id="blockfall.W004")


@_check
def templates() -> Findings:
    engine = next((e.engine for e in engines.all() if isinstance(e, DjangoTemplates)), None)
    if engine is None or REQUEST_PROCESSOR not in engine.context_processors:
        hint = f"Add {REQUEST_PROCESSOR!r} to the context_processors in TEMPLATES."
        yield Error("The app's templates need the request.", hint, id="blockfall.E007")
        return
    try:
        engine.get_template("blockfall/page.html")
        blocks = blocks_of(engine, BASE_TEMPLATE)
    except TemplateDoesNotExist as missing:
        hint = 'Set "APP_DIRS": True in TEMPLATES, and check what your base template extends.'
        yield Error(f"The template {missing} cannot be found.", hint, id="blockfall.E008")
        return
    for name in BASE_BLOCKS:
        if blocks is not None and name not in blocks:
            hint = f"Add {{% block {name} %}}{{% endblock %}} to it, or to what it extends."
            yield Error(f"{BASE_TEMPLATE} has no block {name!r}.", hint, id="blockfall.E009")


@_check
def celery() -> Findings:
    if not background.is_scheduled_by_site() and not _is_wrapped():
        yield Caution(
            "Celery beat does not run the app's tasks, so deserted games will never end.",
            "Add blockfall.schedule.BEAT_SCHEDULE to CELERY_BEAT_SCHEDULE, and import your "
            "Celery app in your project's __init__.py.",
            id="blockfall.W005",
        )


@_check
def database() -> Findings:
    default = settings.DATABASES["default"]
    options: Any = default.get("OPTIONS", {})
    engine = str(default.get("ENGINE"))
    if "sqlite" in engine or "spatialite" in engine:
        if options.get("transaction_mode", _is_wrapped() and "IMMEDIATE") != "IMMEDIATE":
            yield Caution(
                'SQLite will fail with "database is locked" when two writers meet.',
                'Put "transaction_mode": "IMMEDIATE" in the database\'s OPTIONS.',
                id="blockfall.W006",
            )
    elif "postg" not in engine:
        hint = "Use one of those: other databases may ignore the constraints that guard a game."
        yield Caution("The app is made for PostgreSQL and SQLite.", hint, id="blockfall.W007")
    elif not options.get("pool"):
        yield Caution(
            "Opening a PostgreSQL connection for each use is too slow for live games.",
            "Start the database's OPTIONS from blockfall.connections.POSTGRES_OPTIONS.",
            id="blockfall.W008",
        )


@_check
def channel_layer() -> Findings:
    layer = getattr(settings, "CHANNEL_LAYERS", {}).get("default", {})
    if layer.get("BACKEND") != "channels_redis.core.RedisChannelLayer":
        return
    hosts = layer.get("CONFIG", {}).get("hosts") or [None]
    if not all(isinstance(host, dict) and _outlasts_a_read(host) for host in hosts):
        yield Caution(
            "RedisChannelLayer times out whenever it has been idle for 5 seconds.",
            "Use channels_redis.pubsub.RedisPubSubChannelLayer, or write each host as "
            '{"address": "redis://...", "socket_timeout": 15}.',
            id="blockfall.W009",
        )


def _theme(value: object) -> Findings:
    try:
        theme.read(value)
    except theme.ThemeError as hint:
        yield Error(f"BLOCKFALL['THEME'] cannot be {value!r}.", str(hint), id="blockfall.E002")


def _asgi_source() -> bytes | None:
    """Read, not imported: importing it could start the heartbeat of a site that is not up."""
    try:
        spec = find_spec(str(getattr(settings, "ASGI_APPLICATION", "")).rpartition(".")[0])
    except (ImportError, ValueError):
        return None
    if not (spec and spec.origin):
        return None
    return b"".join(path.read_bytes() for path in Path(spec.origin).parent.glob("*.py"))


def _is_wrapped() -> bool:
    return b"with_blockfall(" in (_asgi_source() or b"")


def _outlasts_a_read(host: dict[str, Any]) -> bool:
    timeout = host.get("socket_timeout", 5)
    return timeout is None or timeout > 5


def _imported(path: str) -> Any:
    try:
        return import_string(path)
    except ImportError:
        return None


def _dotted_path(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def _has_login_page() -> bool:
    try:
        url = urlsplit(resolve_url(settings.LOGIN_URL))
    except NoReverseMatch:
        return False
    return bool(url.netloc or settings.FORCE_SCRIPT_NAME or is_valid_path(url.path))


def blocks_of(engine: Engine, name: str) -> set[str] | None:
    """The blocks of a template and its parents; None if only rendering could tell."""
    nodes = engine.get_template(name).nodelist
    blocks = {
        node.name for node in nodes.get_nodes_by_type(BlockNode) if isinstance(node, BlockNode)
    }
    extends = next((node for node in nodes if isinstance(node, ExtendsNode)), None)
    if extends is None:
        return blocks
    parent = getattr(extends.parent_name, "var", None)
    if not isinstance(parent, str) or parent == name:
        return None
    inherited = blocks_of(engine, parent)
    return None if inherited is None else blocks | inherited
