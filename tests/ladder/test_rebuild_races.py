"""Real commits, threads and processes. Run these with --postgres too."""

import signal
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier, Event

import pytest
from django.db import connection

from blockfall.ladder.rebuild import queueing
from blockfall.ladder.rebuild.running import rebuild
from blockfall.ladder.rebuild.staging import Stage
from blockfall.matches import interventions, uptime
from blockfall.models import AuditEntry, Heartbeat, Match, Player, RatingRebuild
from blockfall.staff import moderation
from tests.staff.ladder import BECAUSE, everything, fresh, populated
from tests.support.deployment import Deployment
from tests.support.matches import new_match, new_player, resigned_match, start
from tests.support.waiting import wait_for

KILLED_BEFORE_THE_COMMIT = """
import os, signal
from blockfall.ladder.rebuild import running, staging
write = staging.Stage.write_standings
staging.Stage.write_standings = lambda stage: (write(stage), os.kill(os.getpid(), signal.SIGKILL))
running.rebuild()
"""


@pytest.fixture(scope="module", autouse=True)
def _population(shared_db):
    populated(members=12, games=300)


def annul_an_early_game():
    moderation.annul(Match.objects.counting_for_ratings().first(), BECAUSE)


def at_once(*jobs):
    """Each job's result, or the refusal that it met."""
    line = Barrier(len(jobs))

    def run(job):
        try:
            line.wait(60)
            return job()
        except moderation.RefusedError as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def test_a_killed_rebuild_leaves_the_old_ratings_whole(tmp_path):
    annul_an_early_game()
    before = everything()
    with Deployment(tmp_path) as site:
        killed = site.manage("shell", "-c", KILLED_BEFORE_THE_COMMIT, check=False)
        assert killed.returncode == -signal.SIGKILL, killed.stderr
        assert everything() == before
        assert queueing.is_due()
        assert site.manage("rebuild_ratings", "--check", check=False).returncode == 1
    assert rebuild().changes > 400
    assert not rebuild(write=False)


def test_rebuilds_race_with_each_other_and_with_endings():
    members, finished = list(Player.objects.order_by("pk")[:12]), Event()

    def play(group):
        rng, games = Random(group[0].pk), []
        while len(games) < 200 and not finished.wait(0.02):
            games.append(resigned_match(*rng.sample(group, 2)))
        return len(games)

    def annul_and_rebuild():
        try:
            for _ in range(4):
                annul_an_early_game()
                rebuild()
                assert not rebuild(write=False)
        finally:
            finished.set()

    results = at_once(
        lambda: play(members[:6]), lambda: play(members[6:]), annul_and_rebuild, rebuild
    )
    assert min(results[:2]) > 0
    assert not rebuild(write=False)


def test_an_ending_cannot_slip_in_between_catching_up_and_writing(monkeypatch):
    annul_an_early_game()
    ada = Player.objects.get(pk=1)
    start(new_match(ada, Player.objects.get(pk=2)))
    caught_up, ended, write = Event(), Event(), Stage.write_standings

    def end():
        caught_up.wait(60)
        interventions.resign_current_match(ada)
        ended.set()

    def write_after_a_pause(stage):
        caught_up.set()
        assert not ended.wait(1)
        write(stage)

    monkeypatch.setattr(Stage, "write_standings", write_after_a_pause)
    at_once(rebuild, end)
    assert not rebuild(write=False)


def test_two_staff_at_once_leave_one_entry():
    match, cheat = resigned_match(), new_player()
    for act in (
        lambda: moderation.annul(match, BECAUSE),
        lambda: moderation.mark_cheat(cheat, BECAUSE),
    ):
        entries = AuditEntry.objects.count()
        assert at_once(act, act).count(None) == 1
        assert AuditEntry.objects.count() == entries + 1


@pytest.mark.parametrize("attempt", range(4))
def test_a_game_that_ends_as_its_player_is_marked_never_counts(attempt):
    cheat, victim = new_player(), new_player()
    match = start(new_match(cheat, victim))
    at_once(
        lambda: interventions.resign_current_match(victim),
        lambda: moderation.mark_cheat(cheat, BECAUSE),
        rebuild,
    )
    queueing.run_if_due(in_child=False)
    assert (fresh(match).is_finished, fresh(victim).rated_games) == (True, 0)


def test_a_request_made_while_the_broker_is_down_is_met_once_it_is_back(tmp_path, redis_server):
    with Deployment(tmp_path, REDIS_URL=redis_server.url) as site:
        site.worker()
        site.beat()
        wait_for(lambda: uptime.last_seen(Heartbeat.Part.SWEEP), 120)
        redis_server.kill()
        annul_an_early_game()
        redis_server.start()
        wait_for(lambda: not RatingRebuild.objects.current().wanted_since, 120)
    assert not rebuild(write=False)
