import pytest
from celery import current_app
from django.core.checks import run_checks

pytestmark = pytest.mark.host_site

urlpatterns = []  # This module doubles as a site that forgot the app's URLs.

REDIS_LAYER = "channels_redis.core.RedisChannelLayer"
REQUEST = "django.template.context_processors.request"


def findings():
    found = run_checks(tags=["blockfall"])
    assert all(finding.hint for finding in found)
    return {finding.id.removeprefix("blockfall.") for finding in found}


def templates(folders=(), app_dirs=True, processors=(REQUEST,)):
    return [
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "DIRS": list(folders),
            "APP_DIRS": app_dirs,
            "OPTIONS": {"context_processors": list(processors)},
        }
    ]


def layer(*hosts):
    return {"default": {"BACKEND": REDIS_LAYER, "CONFIG": {"hosts": list(hosts)}}}


def test_the_bundled_site_has_no_findings():
    assert findings() == set()


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("BLOCKFALL", ["CLOCK"], "E001"),
        ("BLOCKFALL", {"PLAYERNAME": "x"}, "E001"),
        ("BLOCKFALL", {"PROXY_COUNT": "1"}, "E002"),
        ("BLOCKFALL", {"PROXY_COUNT": -1}, "E002"),
        ("BLOCKFALL", {"PLAYER_NAME": "nowhere.name"}, "E003"),
        ("USE_TZ", False, "E004"),
        ("MIDDLEWARE", [], "E005"),
        ("ROOT_URLCONF", __name__, "E006 W002"),
        ("TEMPLATES", templates(processors=[]), "E007"),
        ("TEMPLATES", templates(app_dirs=False), "E008"),
        ("SESSION_ENGINE", "django.contrib.sessions.backends.signed_cookies", "W001"),
        ("LOGIN_URL", "/login/", "W002"),
        ("LOGIN_URL", "https://login.example.org/", ""),
        ("ASGI_APPLICATION", "", "W003"),
        ("ASGI_APPLICATION", "nowhere.asgi.application", "W003"),
        ("ASGI_APPLICATION", "django.core.asgi.application", "W004"),
        ("CHANNEL_LAYERS", layer("redis://localhost"), "W009"),
        ("CHANNEL_LAYERS", layer({"address": "redis://localhost", "socket_timeout": 15}), ""),
    ],
)
def test_a_mistaken_setting_is_named(settings, name, value, expected):
    setattr(settings, name, value)
    assert findings() == set(expected.split())


def test_a_mistyped_key_gets_the_right_one_as_its_hint(settings):
    settings.BLOCKFALL = {"player_name": "x"}
    assert run_checks(tags=["blockfall"])[0].hint == "Did you mean PLAYER_NAME?"


def test_a_base_template_must_have_every_block_itself_or_in_a_parent(settings, tmp_path):
    (tmp_path / "blockfall").mkdir()
    (tmp_path / "site.html").write_text(
        "{% block title %}{% endblock %}{% block head %}{% endblock %}"
    )
    (tmp_path / "blockfall/base.html").write_text(
        '{% extends "site.html" %}'
        "{% block content %}{% block body_class %}{% endblock %}{% endblock %}"
    )
    settings.TEMPLATES = templates([tmp_path])
    [finding] = run_checks(tags=["blockfall"])
    assert (finding.id, "'scripts'" in finding.msg) == ("blockfall.E009", True)


def test_a_missing_beat_schedule_is_named(settings):
    settings.CELERY_BEAT_SCHEDULE = {}
    assert current_app.conf.beat_schedule == {}
    assert findings() == {"W005"}


@pytest.mark.parametrize(
    ("engine", "expected"), [("sqlite3", "W006"), ("mysql", "W007"), ("postgresql", "W008")]
)
def test_a_database_left_at_its_defaults_is_named(settings, monkeypatch, engine, expected):
    monkeypatch.setitem(settings.DATABASES["default"], "ENGINE", f"django.db.backends.{engine}")
    monkeypatch.setitem(settings.DATABASES["default"], "OPTIONS", {})
    assert findings() == {expected}
