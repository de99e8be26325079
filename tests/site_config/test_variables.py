"""The settings that each set of environment variables gives, or the refusal that names one."""

import runpy

import pytest
from django.core.checks import run_checks
from django.core.exceptions import ImproperlyConfigured

from site_config.environment.mail import NO_SENDER
from tests.support.programs import ROOT

pytestmark = pytest.mark.host_site  # So that the newest Django runs these too.

POSTGRES = "postgres://blockfall@127.0.0.1:1/blockfall"


@pytest.fixture
def settings_with(monkeypatch):
    def load(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(ROOT / "site_config/settings.py")

    return load


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BLOCKFALL_URL", "https://blocks.example.org/blocks"),
        ("BLOCKFALL_URL", "https://blocks.example.org:port"),
        ("BLOCKFALL_URL", "https://blocks.example.org?a"),
        ("BLOCKFALL_HOSTS", "https://blocks.example.org"),
        ("BLOCKFALL_HOSTS", "*.example.org"),
        ("BLOCKFALL_PROXY_COUNT", "yes"),
        ("BLOCKFALL_PROXY_COUNT", "-1"),
        ("BLOCKFALL_WATCHERS_A_GAME", "1,000"),
        ("BLOCKFALL_TIME_ZONE", "Paris"),
        ("BLOCKFALL_LANGUAGE", "French"),
        ("BLOCKFALL_LOG_LEVEL", "loud"),
        ("BLOCKFALL_DB_POOL_SIZE", "2"),
        ("BLOCKFALL_MAIL_FROM", "Blockfall"),
        ("DATABASE_URL", f"{POSTGRES}?conn_max_age=60"),
        ("DATABASE_URL", "postgres://blockfall:hunter/2@127.0.0.1/blockfall"),
        ("DATABASE_URL", "mysql://127.0.0.1/blockfall"),
        ("REDIS_URL", "127.0.0.1:1"),
        ("REDIS_URL", "redis://127.0.0.1:1/staging"),
        ("EMAIL_URL", "mail.example.org"),
        ("EMAIL_URL", "smtp://ada:hunter/2@mail.example.org"),
        ("EMAIL_URL", "smtp://ada:hunter%C3%A9@mail.example.org"),
        ("EMAIL_URL", "smtp+tls://mail.example.org:465"),
        ("EMAIL_URL", "smtp+ssl://mail.example.org:587"),
    ],
)
def test_a_value_that_cannot_work_is_refused_by_name_and_not_shown(settings_with, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} ") as refusal:
        settings_with(**{"DATABASE_URL": POSTGRES, "EMAIL_URL": "smtp://localhost", name: value})
    assert "hunter" not in str(refusal.value)


def test_an_empty_variable_counts_as_unset(settings_with):
    names = ("PROXY_COUNT", "DB_POOL_SIZE", "TIME_ZONE", "LOG_LEVEL", "DEBUG", "HOSTS", "URL")
    given = settings_with(DATABASE_URL=POSTGRES, **{f"BLOCKFALL_{name}": "" for name in names})
    assert (given["PROXY_COUNT"], given["TIME_ZONE"]) == (0, "UTC")


def test_hosts_are_read_as_people_write_them(settings_with):
    given = settings_with(BLOCKFALL_HOSTS="a, B.example.org:8000 ,.example.net,")
    assert given["ALLOWED_HOSTS"][3:] == ["a", "b.example.org", ".example.net"]


@pytest.mark.parametrize(
    ("url", "origin", "host"),
    [
        ("HTTPS://Blocks.example.org:443/", "https://blocks.example.org", "blocks.example.org"),
        ("http://[2001:db8::1]:8000", "http://[2001:db8::1]:8000", "[2001:db8::1]"),
        ("https://blöcke.example", "https://xn--blcke-kua.example", "xn--blcke-kua.example"),
    ],
)
def test_the_address_is_written_as_a_browser_sends_it(settings_with, url, origin, host):
    given = settings_with(BLOCKFALL_URL=url)
    assert (given["CSRF_TRUSTED_ORIGINS"], given["ALLOWED_HOSTS"][-1]) == ([origin], host)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtps://mail:465", [465, True, False]),
        ("smtps://mail", [465, True, False]),
        ("smtps://mail:587", [587, False, True]),
        ("smtp+tls://mail:587", [587, False, True]),
        ("smtp://mail", [25, False, False]),
    ],
)
def test_each_port_gets_its_kind_of_tls(settings_with, url, expected):
    given = settings_with(EMAIL_URL=url)
    options = given.get("MAILERS", {}).get("default", {}).get("OPTIONS", {})
    names = ("port", "use_ssl", "use_tls")
    assert [options.get(name, given.get(f"EMAIL_{name.upper()}")) for name in names] == expected


@pytest.mark.parametrize(
    ("variables", "sender"),
    [
        ({"BLOCKFALL_URL": "https://example.org:8443"}, "blockfall@example.org"),
        ({"BLOCKFALL_HOSTS": ".example.org,web1,10.0.0.1"}, "blockfall@example.org"),
        ({"EMAIL_URL": "smtp://ada%40example.org:a@mail"}, "ada@example.org"),
        ({}, "blockfall@localhost"),
    ],
)
def test_mail_comes_from_a_real_domain_if_any_is_known(settings_with, variables, sender):
    given = settings_with(**{"EMAIL_URL": "smtp://mail"} | variables)
    assert given["DEFAULT_FROM_EMAIL"] == sender


def test_celery_has_time_outs_and_checks_the_certificate_of_redis(settings_with):
    given = settings_with(REDIS_URL="rediss://127.0.0.1:1/2")
    assert given["CELERY_BROKER_TRANSPORT_OPTIONS"]["socket_timeout"] == 5
    assert given["CELERY_BROKER_USE_SSL"] == {"ssl_cert_reqs": "required"}


def test_values_that_do_not_work_together_are_named(settings, monkeypatch):
    assert run_checks(tags=["site_config"], include_deployment_checks=True) == []
    settings.SECURE_SSL_REDIRECT, settings.DEFAULT_FROM_EMAIL = True, NO_SENDER
    monkeypatch.setenv("BLOCKFALL_URL", "https://blocks.example.org/")
    found = run_checks(tags=["site_config"], include_deployment_checks=True)
    assert [finding.id[-4:] for finding in found] == ["W001", "W002", "W003"]
