"""A mail server that fails costs a member that mail, and nothing else."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from blockfall.serving.queues import current_turn
from site_config.accounts.slow_work import return_connection

logger = logging.getLogger(__name__)

_FAILED = "site_config.mail_failed"


@contextmanager
def sending(request: HttpRequest) -> Iterator[None]:
    """Wait for the mail server without holding up others, and tell the member if it fails."""
    return_connection()
    if turn := current_turn.get():
        turn.end_from_thread()
    try:
        yield
    except (OSError, ValueError) as error:  # smtplib's and ssl's errors are OSErrors.
        logger.error("A mail could not be sent; check EMAIL_URL: %r", error)
        request.META[_FAILED] = True
        advice = _("The mail could not be sent. Ask for it again later, or tell the staff.")
        messages.error(request, advice)


def has_failed(request: HttpRequest) -> bool:
    return _FAILED in request.META


def public_link(url: str) -> str:
    """The link at the site's public address, whichever `Host` its request came with."""
    if not settings.PUBLIC_URL:
        return url
    return f"{settings.PUBLIC_URL}{urlsplit(url).path}"
