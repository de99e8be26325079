"""Gives everyone their entry on the ladder, from the games that are stored."""

from collections import defaultdict
from typing import Any

from django.db import migrations, transaction
from django.utils import timezone

from blockfall.fair_play import Result, Side
from blockfall.standings import Entry, after_game

PLAYERS_AT_ONCE = 200


def enter_players(apps: Any, schema_editor: Any) -> None:
    alias, zone = schema_editor.connection.alias, timezone.get_default_timezone()
    player = apps.get_model("blockfall", "Player")
    counted = (
        apps.get_model("blockfall", "Seat")
        .objects.using(alias)
        .filter(match__rated=True, match__annulled=False, score__isnull=False)
    )
    of_match = ("match__ended_at", "match__reason", "match__duration_ms", "match__winner")
    rows = counted.order_by("match_id", "number").values_list("player_id", *of_match, *Side._fields)
    seats = rows.iterator()

    entries: dict[int, Entry] = defaultdict(Entry)
    for first, second in zip(seats, seats, strict=True):
        ended_at, reason, duration_ms, winner = first[1:5]
        result = Result(reason, duration_ms, winner, [Side(*first[5:]), Side(*second[5:])])
        before = [entries[first[0]], entries[second[0]]]
        entries[first[0]], entries[second[0]] = after_game(before, result, ended_at, zone)

    # Games go on during an upgrade, so few players are locked at once, in the endings' order.
    ids = sorted(entries)
    columns = {field.name for field in player._meta.fields} & set(Entry._fields)
    for start in range(0, len(ids), PLAYERS_AT_ONCE):
        with transaction.atomic(using=alias):
            for pk in ids[start : start + PLAYERS_AT_ONCE]:
                values = {column: getattr(entries[pk], column) for column in columns}
                player.objects.using(alias).filter(pk=pk).update(**values)


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("blockfall", "0008_ladder_entries")]

    operations = [migrations.RunPython(enter_players, migrations.RunPython.noop)]
