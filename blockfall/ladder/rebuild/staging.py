"""Corrections that wait in temporary tables, which take no lock and vanish with a killed process.

From there one statement puts a whole history in place, many times as fast as any that carries its
rows with it. That is what keeps the rebuild's transaction short.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any, TypeVar

from django.db import connection

from blockfall import clock
from blockfall.ladder.ratings import Change
from blockfall.ladder.rebuild.comparing import STANDING_COLUMNS, WrongChange, WrongStanding
from blockfall.models import Notice, Player, RatingChange

T = TypeVar("T")

_ROWS_A_STATEMENT = 45  # Within the 999 parameters that an old SQLite allows.
_HISTORY, _PLAYERS = RatingChange._meta.db_table, Player._meta.db_table
_NEW_HISTORY, _NEW_PLAYERS = "blockfall_new_history", "blockfall_new_players"


class Stage:
    def __init__(self) -> None:
        self._stray_seats: list[int] = []

    def add_changes(self, changes: Sequence[WrongChange]) -> None:
        _insert(_NEW_HISTORY, [(wrong.seat_id, *wrong.right) for wrong in changes if wrong.right])
        self._stray_seats += [wrong.seat_id for wrong in changes if not wrong.right]

    def add_standings(self, standings: Sequence[WrongStanding]) -> None:
        rows = [
            (player_id, *map(_adapted, right.columns().values()))
            for player_id, _, right in standings
        ]
        _insert(_NEW_PLAYERS, rows)

    def forget_standings(self, player_ids: Collection[int]) -> None:
        for batch in _batches(list(player_ids)):
            _execute(f"DELETE FROM {_NEW_PLAYERS} WHERE id IN {_marks(batch)}", batch)

    def write_history(self) -> None:
        """Write the changes that were added since the last call."""
        _execute(
            f"INSERT INTO {_HISTORY} (seat_id, {_listed(Change._fields)})"
            f" SELECT * FROM {_NEW_HISTORY} WHERE TRUE"  # SQLite needs a WHERE before ON CONFLICT.
            f" ON CONFLICT (seat_id) DO UPDATE SET {_taken_from('excluded', Change._fields)}"
        )
        _execute(f"DELETE FROM {_NEW_HISTORY}")
        for batch in _batches(self._stray_seats):
            RatingChange.objects.filter(pk__in=batch).delete()
        self._stray_seats = []

    def write_standings(self) -> None:
        """Players who would see another number get a notice of it."""
        _execute(
            f'INSERT INTO {Notice._meta.db_table} (player_id, created_at, "before", "after")'
            " SELECT stored.id, %s, stored.rating, staged.rating"
            f" FROM {_NEW_PLAYERS} staged JOIN {_PLAYERS} stored ON stored.id = staged.id"
            " WHERE ROUND(stored.rating) <> ROUND(staged.rating)",
            [connection.ops.adapt_datetimefield_value(clock.now())],
        )
        _execute(
            f"UPDATE {_PLAYERS} SET {_taken_from('staged', STANDING_COLUMNS)}"
            f" FROM {_NEW_PLAYERS} staged WHERE staged.id = {_PLAYERS}.id"
        )


@contextmanager
def open_stage() -> Iterator[Stage]:
    tables = {
        _NEW_HISTORY: f"seat_id, {_listed(Change._fields)} FROM {_HISTORY}",
        _NEW_PLAYERS: f"id, {_listed(STANDING_COLUMNS)} FROM {_PLAYERS}",
    }
    try:
        for table, shape in tables.items():
            _execute(f"CREATE TEMPORARY TABLE {table} AS SELECT {shape} LIMIT 0")
        yield Stage()
    finally:
        for table in tables:
            _execute(f"DROP TABLE IF EXISTS {table}")


def _adapted(value: Any) -> Any:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return connection.ops.adapt_datefield_value(value) if isinstance(value, date) else value


def _insert(table: str, rows: Sequence[Sequence[Any]]) -> None:
    for batch in _batches(rows):
        values = [value for row in batch for value in row]
        _execute(f"INSERT INTO {table} VALUES {', '.join(map(_marks, batch))}", values)


def _batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), _ROWS_A_STATEMENT):
        yield items[start : start + _ROWS_A_STATEMENT]


def _marks(values: Sequence[Any]) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def _listed(columns: Iterable[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _taken_from(source: str, columns: Iterable[str]) -> str:
    return ", ".join(f'"{column}" = {source}."{column}"' for column in columns)


def _execute(statement: str, parameters: Sequence[Any] | None = None) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
