"""What `check --deploy` says of variables that are each lawful, but do not work together."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core import checks

from site_config.environment import mail, variables

REDIRECT_LOOP = (
    "BLOCKFALL_URL is https, but no proxy is trusted to say that a request came that way, so every "
    "page redirects to itself."
)
TRUST_THE_PROXY = "Set BLOCKFALL_PROXY_COUNT to the number of proxies in front, usually 1."


def redirects_for_ever() -> bool:
    return settings.SECURE_SSL_REDIRECT and not settings.SECURE_PROXY_SSL_HEADER


@checks.register("site_config", deploy=True)
def deployment(**kwargs: Any) -> list[checks.CheckMessage]:
    return list(_findings())


def _findings() -> Iterator[checks.CheckMessage]:
    if redirects_for_ever():
        yield checks.Warning(REDIRECT_LOOP, TRUST_THE_PROXY, id="site_config.W001")
    if variables.text("BLOCKFALL_URL").endswith("/"):
        yield checks.Warning(
            "BLOCKFALL_URL ends in a slash, which Caddy takes for the only path of the site.",
            "Leave the slash out.",
            id="site_config.W002",
        )
    if settings.DEFAULT_FROM_EMAIL == mail.NO_SENDER:
        yield checks.Warning(
            f"Mail comes from {mail.NO_SENDER}, which most mail servers refuse.",
            "Set BLOCKFALL_MAIL_FROM or BLOCKFALL_URL.",
            id="site_config.W003",
        )
