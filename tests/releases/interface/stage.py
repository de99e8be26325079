"""A site on a release's own database, with its clock stopped, so that every answer repeats."""

from datetime import timedelta
from functools import cached_property

from django.core.management import call_command
from django.db import connection

from blockfall import clock
from blockfall.models import Heartbeat, Player
from tests.support.clock import shared_clock
from tests.support.matches import new_match, new_player
from tests.support.sockets import SEED

MEMBERS = ("left", "right", "host", "guest", "sender", "reader")


class Stage:
    def __init__(self, release, deployment):
        self._deployment = deployment
        with connection.constraint_checks_disabled():
            connection.connection.executescript((release / "database.sql").read_text())
        call_command("migrate", verbosity=0)
        last_beat = Heartbeat.objects.get(pk=Heartbeat.Part.WEB).at
        shared_clock().freeze()
        shared_clock().advance(clock.to_ms(last_beat + timedelta(hours=1)) - clock.now_ms())

        self.players = {name: new_player(name) for name in MEMBERS}
        self.match = new_match(self.players["left"], self.players["right"], seed=SEED)
        settled = {"deviation": 60, "settled_until": clock.now() + timedelta(days=30)}
        Player.objects.filter(name="second").update(**settled)  # So that somebody has a rank.

    @cached_property
    def server(self):
        # With no worker, nothing happens that a socket did not cause.
        return self._deployment.web()
