"""The entry point of both `python manage.py` and the installed `blockfall` command."""

import sys

from django.conf import settings
from django.core.management import execute_from_command_line, load_command_class

# These need no site, so they run without its settings and leave no data folder behind.
STANDALONE_COMMANDS = ("play_bot", "review_game", "verify_game")


def main() -> None:
    if len(sys.argv) > 1 and sys.argv[1] in STANDALONE_COMMANDS:
        settings.configure(USE_I18N=False)
        load_command_class("blockfall", sys.argv[1]).run_from_argv(sys.argv)
    else:
        execute_from_command_line()
