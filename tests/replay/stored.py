"""Puts a conformance game into the database, through the services that store a live one."""

from blockfall import clock
from blockfall.models import Player
from blockfall.record.reading import read_event, read_record
from blockfall.rules.events import CalledOff, Ready
from blockfall.services.log import append, load_duel
from blockfall.services.matches import make_match
from tests.support.conformance import conformance_record
from tests.support.members import new_member


def stored_game(name, names=(None, None), rated=True):
    record = read_record(conformance_record(f"valid-{name}"))
    players = [Player.objects.for_user(new_member()) for _ in names]
    for player, new_name in zip(players, names, strict=True):
        player.name = new_name or player.name
        player.save()
    match = make_match(*players, rated=rated)
    match.seed, match.commitment = record.seed, record.commitment
    match.created_at = clock.from_ms(clock.now_ms() - 3_600_000)
    match.save()
    log = [Ready(1, 0), Ready(2, 1), *map(read_event, record.raw_events), record.result]
    if record.started_at is None:
        log = [CalledOff(60_000, record.result.winner, record.result.reason)]
    duel, steps = load_duel(match), []
    for entry in log:
        steps.append(duel.step(entry))
        duel = steps[-1].duel
    append(match.pk, steps)
    match.refresh_from_db()
    return match
