"""The bundled site's settings, for the tests and for every server that they start."""

import django

from site_config.settings import *  # noqa: F403
from site_config.settings import BLOCKFALL, SENDS_MAIL, STORAGES
from tests.support.deprecations import forbid_deprecations

forbid_deprecations()
BLOCKFALL["CLOCK"] = "tests.support.clock.now_ms"
# The slow one only for passwords that a test has hashed with it.
PASSWORD_HASHERS = [
    f"django.contrib.auth.hashers.{name}PasswordHasher" for name in ("MD5", "PBKDF2")
]

# Files are served from where they lie; tests/packaging covers the collected ones.
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
SERVESTATIC_USE_FINDERS = SERVESTATIC_AUTOREFRESH = True

if django.VERSION >= (6, 1) and not SENDS_MAIL:  # For the tests that turn mail on.
    MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
