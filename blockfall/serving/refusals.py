"""The answers to a request that never reaches Django."""

import json
from functools import cache
from http import HTTPStatus

from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

RETRY_AFTER_SECONDS = 5


def refusal(status: HTTPStatus, accept: bytes) -> tuple[list[tuple[bytes, bytes]], bytes]:
    """Headers and body: a page for a browser, and for a program an error like the API's."""
    as_page = b"text/html" in accept
    body = _body(status, as_page, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    headers = [
        (b"Content-Type", b"text/html; charset=utf-8" if as_page else b"application/json"),
        (b"Content-Length", b"%d" % len(body)),
        (b"Cache-Control", b"no-store"),
    ]
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        headers.append((b"Retry-After", b"%d" % RETRY_AFTER_SECONDS))
    return headers, body


@cache
def _body(status: HTTPStatus, as_page: bool, limit: int) -> bytes:
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        code, heading = "service_unavailable", _("The site is busy")
        advice = _("Nothing was changed. Reload this page in a few seconds.")
    else:
        code, heading = "too_large", _("That is too much to send")
        advice = _("The site takes up to %s at a time.") % filesizeformat(limit)
    if not as_page:
        return json.dumps({"error": code, "message": f"{heading}. {advice}"}).encode()
    context = {"code": status.value, "heading": heading, "advice": advice}
    return render_to_string("blockfall/refusal.html", context).encode()
