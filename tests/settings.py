"""The bundled site's settings, for the tests and for every server that they start."""

import django

from site_config.settings import *  # noqa: F403
from site_config.settings import BLOCKFALL, SENDS_MAIL, STORAGES
from tests.support.deprecations import forbid_deprecations

forbid_deprecations()
BLOCKFALL["CLOCK"] = "tests.support.clock.now_ms"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# Files are served from where they lie; tests/packaging covers the collected ones.
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
SERVESTATIC_USE_FINDERS = SERVESTATIC_AUTOREFRESH = True

if django.VERSION >= (6, 1) and not SENDS_MAIL:  # For the tests that turn mail on.
    MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
