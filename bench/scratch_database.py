"""A throw-away database of either kind, open in this process."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager

import django
from django.core.management import call_command
from django.db import connections

from tests.support.servers import PostgresServer


@contextmanager
def scratch_database(postgres):
    """Import whatever needs models inside the `with` block. Child processes share the database."""
    with ExitStack() as stack:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="tests.settings",
            BLOCKFALL_DATA_DIR=stack.enter_context(tempfile.TemporaryDirectory()),
            BLOCKFALL_LOG_LEVEL="ERROR",
            DATABASE_URL=stack.enter_context(PostgresServer()).url if postgres else "",
            REDIS_URL="",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        stack.callback(connections.close_all)
        yield


def refill(games):
    """In a child, so that this process stays small: its children's peak memory starts from it."""
    call_command("flush", interactive=False, verbosity=0)
    sizes = ["--games", str(games), "--members", str(max(games // 10, 2))]
    subprocess.run([sys.executable, "-m", "bench.population", *sizes], check=True)
