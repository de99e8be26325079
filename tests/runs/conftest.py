import random
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.core.management.color import no_style
from django.db import connection

from blockfall.models import Player
from blockfall.runs import daily, tickets
from tests.support.matches import new_player
from tests.support.runs import SEED, Runner, go_to

# A Wednesday, whose daily is Dig.
NOON = datetime(2031, 1, 15, 12, tzinfo=UTC)


@pytest.fixture
def frozen(db, clock, monkeypatch, settings):
    """A stopped clock, and the same seeds each time."""
    settings.SECRET_KEY = "runs"
    # A seed depends on its player's id, and PostgreSQL's sequences outlast a test.
    ids = [{"table": Player._meta.db_table, "column": "id"}]
    connection.ops.execute_sql_flush(connection.ops.sequence_reset_by_name_sql(no_style(), ids))
    chance = random.Random(0)
    numbers = SimpleNamespace(token_hex=lambda size: chance.randbytes(size).hex())
    monkeypatch.setattr(tickets, "secrets", numbers)
    monkeypatch.setattr(daily, "secrets", SimpleNamespace(token_hex=lambda size: SEED))
    clock.freeze()
    go_to(NOON)
    return clock


@pytest.fixture
def ada(frozen):
    return Runner(new_player("Ada"))


@pytest.fixture
def bo(frozen):
    return Runner(new_player("Bo"))
