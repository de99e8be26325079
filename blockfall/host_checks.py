"""System checks for what is lawful in a Django site, and yet spoils the app's games or pages."""

import logging
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core import checks
from django.core.checks import CheckMessage
from django.core.checks import Warning as Caution
from django.http import HttpRequest
from django.template.loader import get_template, render_to_string
from django.urls import reverse

from blockfall.checks import BASE_BLOCKS, BASE_TEMPLATE, blocks_of

logger = logging.getLogger(__name__)

_OWN_BASE = Path(__file__).parent / "templates/blockfall/base.html"
_FILLED_BLOCKS = ("head", "content", "scripts")
_BLOCK_HINT = (
    "The app's pages replace all that is inside the block `content`. Put the app's links and its "
    "blocks `head` and `scripts` into other blocks of your template, once each."
)


@checks.register("blockfall")
def host_site(**kwargs: Any) -> list[CheckMessage]:
    return [*_atomic_requests(), *_runserver(), *_rendered_base()]


def _atomic_requests() -> Iterator[CheckMessage]:
    default = settings.DATABASES["default"]
    if default.get("ATOMIC_REQUESTS") and "lite" in str(default.get("ENGINE")):
        yield Caution(
            "With ATOMIC_REQUESTS a page holds SQLite's one write lock, so a slow page of yours "
            "freezes every game.",
            "Turn it off and put transaction.atomic on the views that need it, or use PostgreSQL.",
            id="blockfall.W016",
        )


def _runserver() -> Iterator[CheckMessage]:
    if "runserver" in sys.argv and not apps.is_installed("daphne"):
        yield Caution(
            "Django's own runserver has no WebSockets, so no duel can be played.",
            'Use `manage.py run_blockfall`, or put "daphne" first in INSTALLED_APPS.',
            id="blockfall.W017",
        )


def _rendered_base() -> Iterator[CheckMessage]:
    marks = {f"page_{block}": f"blockfall-{block}-mark" for block in _FILLED_BLOCKS}
    context = {"request": (request := _visitors_request()), "user": request.user, **marks}
    try:
        base: Any = get_template(BASE_TEMPLATE)
        blocks = blocks_of(base.template.engine, BASE_TEMPLATE)
        lacks_a_block = blocks is not None and not blocks.issuperset(BASE_BLOCKS)  # That is E009.
        if lacks_a_block or Path(base.origin.name) == _OWN_BASE:
            return
        # With no context processors, which may want a session or the database.
        bare, page = base.render(context), render_to_string("blockfall/shell/frame.html", context)
        link = f'"{reverse("blockfall:solo")}"'
    except Exception:
        # A site's template may need anything of a real request. Other checks name a missing one.
        logger.debug("The base template cannot be rendered for a check", exc_info=True)
        return
    faults = []
    for block in _FILLED_BLOCKS:
        times = page.count(marks[f"page_{block}"])
        if times > 1:
            faults.append(f"shows the block {block!r} {times} times")
        elif not times:
            faults.append(f"loses the block {block!r}")
    if link in bare and link not in page:
        faults.append("loses the app's links")
    if faults:
        cause = f"A page on blockfall/base.html {' and '.join(faults)}."
        yield Caution(cause, _BLOCK_HINT, id="blockfall.W018")


def _visitors_request() -> HttpRequest:
    request = HttpRequest()
    request.path = request.path_info = "/"
    request.user = AnonymousUser()
    return request
