"""A stranger's Django site, with the app added just as docs/hosting.md says."""

import os

from django.core.management import execute_from_command_line

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "club.settings")
execute_from_command_line()
