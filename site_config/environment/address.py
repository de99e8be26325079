"""Where the site is reached, written as a browser writes it: Django compares the two as text."""

from django.http.request import split_domain_port

from site_config.environment import variables

_DEFAULT_PORTS = {"http": 80, "https": 443}
_EXAMPLE = "https://blocks.example.org"


def public_url() -> str:
    if not variables.text("BLOCKFALL_URL"):
        return ""
    parts = variables.url("BLOCKFALL_URL", _EXAMPLE, *_DEFAULT_PORTS)
    host = host_name(parts.netloc)
    if not host or parts.path.strip("/") or parts.query or parts.fragment:
        cause = f"must look like {_EXAMPLE}: the site needs a host of its own, with no path."
        variables.refuse("BLOCKFALL_URL", cause)
    port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}"


def further_hosts() -> list[str]:
    hosts = [
        word if word == "*" else host_name(word) for word in variables.words("BLOCKFALL_HOSTS")
    ]
    if not all(hosts):
        cause = "must be host names, such as a.example.org,.example.net, with no scheme or path."
        variables.refuse("BLOCKFALL_HOSTS", cause)
    return hosts


def host_name(netloc: str) -> str:
    """As `ALLOWED_HOSTS` needs it: ASCII, no port, and IPv6 in brackets. Empty if it is no host."""
    try:
        ascii_form = netloc if netloc.isascii() else netloc.encode("idna").decode()
    except UnicodeError:
        return ""
    return split_domain_port(ascii_form)[0]
