"""The site as `serve` ships it, on fresh data, with its database open in this process too."""

import os
import tempfile
from contextlib import contextmanager

import django

from tests.support.deployment import Deployment


@contextmanager
def shipped_site():
    """Gives the web process. Import whatever needs models inside the `with` block."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "DJANGO_SETTINGS_MODULE": "site_config.settings",
            "BLOCKFALL_LOG_LEVEL": "ERROR",
        }
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        with Deployment(folder, **settings) as deployment:
            server = deployment.serve()
            # Playwright runs an event loop in this thread.
            os.environ.update(deployment.env, DJANGO_ALLOW_ASYNC_UNSAFE="1")
            django.setup()
            yield server
