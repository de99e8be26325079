"""The ready site around the `blockfall` app."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "site_config.settings")

# Imported with the project so that the app's shared tasks are sent through it.
from site_config.celery import app as celery_app

__all__ = ["celery_app"]
