"""Puts a conformance game into the database, as if it had just been played."""

from django.db import transaction

from blockfall.record.reading import read_event, read_record
from blockfall.rules.events import CalledOff
from tests.support.conformance import conformance_record
from tests.support.matches import new_match, new_player, start, write


@transaction.atomic  # Or a site's sweep may find the backdated game deserted.
def stored_game(name, names=(None, None), rated=True):
    record = read_record(conformance_record(f"valid-{name}"))
    players = [new_player(), new_player()]
    for player, new_name in zip(players, names, strict=True):
        player.name = new_name or player.name  # A host site may allow any name.
        player.save()
    match, result = new_match(*players, rated=rated, seed=record.seed), record.result
    if record.started_at is None:
        write(match, CalledOff(0, result.winner, result.reason))
    else:
        write(start(match, ago_ms=result.t), *map(read_event, record.raw_events), result)
    return match
