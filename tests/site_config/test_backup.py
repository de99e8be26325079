"""The backups of docs/operations.md, taken from a database in use and then restored."""

import json
import shutil
import subprocess
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from blockfall.matches.records import record_of
from tests.support import programs
from tests.support.deployment import Deployment
from tests.support.games import random_game
from tests.support.matches import new_player, played_match
from tests.support.web import WebClient


def restore_sqlite(folder):
    call_command("backup", folder / "backup.sqlite3", stdout=StringIO())
    assert (folder / "backup.sqlite3").stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="File exists"):
        call_command("backup", folder / "backup.sqlite3")
    (folder / "data").mkdir()
    shutil.copy(folder / "backup.sqlite3", folder / "data/blockfall.sqlite3")
    return Deployment(folder, DATABASE_URL=None)


def restore_postgres(folder, server):
    with pytest.raises(CommandError, match="pg_dump"):
        call_command("backup", folder / "backup.sqlite3")
    original = server.url_for(connection.settings_dict["PORT"])
    dump = subprocess.check_output([programs.postgres("pg_dump"), "--format", "custom", original])
    url = server.create_database("restored")
    subprocess.run([programs.postgres("pg_restore"), "--dbname", url], input=dump, check=True)
    return Deployment(folder, DATABASE_URL=url)


def test_a_restored_site_has_its_members_and_games(shared_db, tmp_path, request):
    match = played_match(random_game(1), new_player("ada"))
    if connection.vendor == "sqlite":
        restored = restore_sqlite(tmp_path)
    else:
        restored = restore_postgres(tmp_path, request.getfixturevalue("postgres_server"))
    with restored:
        client = WebClient(restored.web().url)
        client.log_in("ada")
        assert client.is_logged_in()
        assert json.loads(client.get(f"/games/{match.pk}/record.json").text) == record_of(match)
        client = WebClient(client.url)
        client.sign_up("newcomer")
        assert client.is_logged_in()
