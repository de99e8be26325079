"""The mail server and the sender."""

import ipaddress
from email.utils import parseaddr
from typing import Any

import django
import environ

from site_config.environment import variables

TIMEOUT_SECONDS = 10
NO_SENDER = "blockfall@localhost"
_EXAMPLE = "smtp+tls://user:password@host:587"
_TLS_PORT, _STARTTLS_PORT = 465, 587
# Django 6.1 has these as the options of a mailer, and warns of the settings.
_OPTIONS = {
    "EMAIL_HOST": "host",
    "EMAIL_PORT": "port",
    "EMAIL_HOST_USER": "username",
    "EMAIL_HOST_PASSWORD": "password",
    "EMAIL_USE_TLS": "use_tls",
    "EMAIL_USE_SSL": "use_ssl",
    "EMAIL_TIMEOUT": "timeout",
    "EMAIL_FILE_PATH": "file_path",
}


def mail_settings(hosts: list[str]) -> dict[str, Any]:
    parts = variables.url("EMAIL_URL", _EXAMPLE, *environ.Env.EMAIL_SCHEMES)
    given = environ.Env.email_url_config(variables.text("EMAIL_URL"))
    backend, sender = given["EMAIL_BACKEND"], _sender(hosts, given["EMAIL_HOST_USER"] or "")
    if parts.scheme.startswith("smtp"):
        server = _smtp(parts.scheme, given)
    else:
        server = {"EMAIL_FILE_PATH": given["EMAIL_FILE_PATH"]} if parts.scheme == "filemail" else {}
    if django.VERSION < (6, 1):
        return {"EMAIL_BACKEND": backend, "DEFAULT_FROM_EMAIL": sender, **server}
    options = {_OPTIONS[name]: value for name, value in server.items()}
    mailers = {"default": {"BACKEND": backend, "OPTIONS": options}}
    return {"MAILERS": mailers, "DEFAULT_FROM_EMAIL": sender}


def _smtp(scheme: str, given: dict[str, Any]) -> dict[str, Any]:
    port = given["EMAIL_PORT"]
    tls, ssl = (
        str(given.get(name)).lower() in environ.Env.BOOLEAN_TRUE_STRINGS
        for name in ("EMAIL_USE_TLS", "EMAIL_USE_SSL")
    )
    # django-environ takes smtps for STARTTLS. Elsewhere it means TLS from the first byte.
    if scheme == "smtps" and port in (None, _TLS_PORT):
        tls, ssl = False, True
    if not given["EMAIL_HOST"] or (tls and ssl):
        variables.refuse("EMAIL_URL", f"must look like {_EXAMPLE}")
    if port == _TLS_PORT and not ssl:
        variables.refuse("EMAIL_URL", "must begin with smtps:// for port 465, which is all TLS.")
    if port == _STARTTLS_PORT and ssl:
        variables.refuse("EMAIL_URL", "must begin with smtp+tls:// for port 587 (STARTTLS).")
    if not f"{given['EMAIL_HOST_USER']}{given['EMAIL_HOST_PASSWORD']}".isascii():
        variables.refuse("EMAIL_URL", "must have an ASCII user and password: smtplib needs that.")
    return {name: given[name] for name in ("EMAIL_HOST_USER", "EMAIL_HOST_PASSWORD")} | {
        "EMAIL_HOST": given["EMAIL_HOST"],
        "EMAIL_PORT": port or (_TLS_PORT if ssl else 25),
        "EMAIL_USE_TLS": tls,
        "EMAIL_USE_SSL": ssl,
        "EMAIL_TIMEOUT": TIMEOUT_SECONDS,
    }


def _sender(hosts: list[str], login: str) -> str:
    if given := variables.text("BLOCKFALL_MAIL_FROM"):
        if "@" not in parseaddr(given)[1]:
            variables.refuse("BLOCKFALL_MAIL_FROM", "must be an address, such as a@example.org.")
        return given
    if domains := [host.lstrip(".") for host in hosts if _is_domain(host)]:
        return f"blockfall@{domains[-1]}"
    return login if "@" in login else NO_SENDER


def _is_domain(host: str) -> bool:
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return "." in host
    return False
