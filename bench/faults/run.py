"""The faults, one after another, with games going all the while."""

import faulthandler
import sys
import threading
import time
import uuid
from collections import Counter, defaultdict
from contextlib import contextmanager
from random import Random

from django.db import connection

from bench.faults import audit, tricks
from bench.faults.arena import Arena
from bench.faults.tables import Front, Table
from bench.faults.visitors import Visitors
from blockfall.matches import uptime
from blockfall.models import Match
from blockfall.rules.events import Reason
from blockfall.schedule import BEAT_SCHEDULE, HEAVY_QUEUE
from site_config.celery import app as celery
from tests.support.clock import shared_clock
from tests.support.matches import new_match, start
from tests.support.stalls import harm_done_by
from tests.support.waiting import wait_for

SKEW_MS = 200
STEP_MS = 120_000
PATIENCE_SECONDS = 180
RECOVERY_SECONDS = 45


class FaultRun:
    def __init__(self, site, options):
        self.site, self.options, self.rng = site, options, Random(options.seed)
        self.broken = []
        self.closing = threading.Event()
        deployment = site.deployment
        self.figures = defaultdict(list)
        # Only the outages that may void a game: every web process was dead.
        self.outages = set()
        self.deserted = set()
        skews = (0, SKEW_MS, 0)[: options.webs or (2 if options.short else 3)]
        self.webs = [deployment.web(skew_ms=skew, wait=False) for skew in skews]
        self.celery = self.start_celery()
        for web in self.webs:
            web.wait_until_ready()
        self.fronts = [Front(web).__enter__() for web in self.webs]
        self.tables = [
            Table(f"{options.seed} {number}", self.fronts, self.closing)
            for number in range(options.games)
        ]
        self.arena = Arena(options.seed, self.webs)
        self.everybody = [*self.tables, *self.arena.entrants]
        self.visitors = Visitors(options.tabs, self.webs, deployment.folder)

    def start_celery(self):
        """A worker for each queue, as under compose: screening these players takes minutes."""
        deployment = self.site.deployment
        return [*map(deployment.worker, ("celery", HEAVY_QUEUE)), deployment.beat()]

    def run(self):
        began = time.monotonic()
        try:
            self.play_through_faults()
        except TimeoutError as error:
            self.broken.append(f"The site did not recover: {error}")
            for process in self.site.deployment.processes:
                print(process.log[-4000:], file=sys.stderr)
        else:
            deployment, excuses = self.site.deployment, (self.outages, self.deserted)
            self.broken += audit.broken_promises(self.everybody, deployment, *excuses)
            self.broken += self.arena.broken_promises()
        finally:
            self.visitors.leave()
            self.closing.set()
            for table in self.everybody:
                table.is_given_up = True
            for front in self.fronts:
                front.__exit__()
        return self.report(time.monotonic() - began)

    def play_through_faults(self):
        wait_for(self.visitors.are_all_connected, PATIENCE_SECONDS)
        for table in self.everybody:
            table.start()
        self.see_every_player_move()
        faults = [
            self.stop_celery_then_run_two_of_each,
            self.restart_redis,
            self.kill_one_web_process,
            self.restart_web_processes_in_turn,
            self.restart_postgres,
            self.kill_all_web_processes_briefly,
            self.kill_all_web_processes_past_a_deadline,
            self.rush_to_play,
            self.rush_to_log_in,
            self.stall_a_web_process,
            self.stall_the_log,
            self.silence_postgres,
            self.step_the_clock,
            self.kill_the_proxy,
            self.silence_the_proxy,
            self.try_tricks,
        ]
        faults = [
            each for each in faults if each.__name__ in (self.options.only or [each.__name__])
        ]
        for _ in range(1 if self.options.short else self.options.rounds):
            for fault in faults:
                self.survive(fault)
            self.rng.shuffle(faults)
        self.closing.set()
        self.arena.end()
        wait_for(self.arena.is_finished, PATIENCE_SECONDS)
        wait_for(lambda: not Match.objects.unfinished().exists(), PATIENCE_SECONDS)
        self.see_clients_leave()

    def see_clients_leave(self):
        try:
            wait_for(lambda: not any(each.is_alive() for each in self.everybody), RECOVERY_SECONDS)
        except TimeoutError:
            left = [each for each in self.everybody if each.is_alive()]
            self.broken += [f"A client never finished match {each.match_id}" for each in left]
            faulthandler.dump_traceback()

    def survive(self, fault):
        print(f"{time.strftime('%T')} {fault.__name__.replace('_', ' ')}", flush=True)
        tables_games = Match.objects.filter(seats__player__in=[t.players[0] for t in self.tables])
        voids = tables_games.filter(reason=Reason.VOID)
        before = voids.count()
        wait_for(lambda: all(all(table.is_at_home) for table in self.tables), PATIENCE_SECONDS)
        harm_before, known = self.harm(), len(self.broken)
        fault()
        self.see_every_player_move()
        if cost := voids.count() - before:  # The audit says whether each was allowed.
            self.figures["voids_by_fault"].append((fault.__name__, cost))
        for what, count in (self.harm() - harm_before).items():
            self.broken.append(f"{fault.__name__}: {what}, {count} times")
        for problem in self.broken[known:]:
            print(f"  {problem}", flush=True)

    def harm(self):
        return sum((Counter(table.harm) for table in self.tables), Counter())

    def see_every_player_move(self, patience=PATIENCE_SECONDS):
        pieces = 2 if self.options.short else self.rng.randrange(4, 12)
        goals = [[count + pieces for count in table.acknowledged] for table in self.tables]

        def all_have_moved():
            if failure := next((table.failure for table in self.tables if table.failure), None):
                raise failure
            return all(
                table.acknowledged[seat] >= goal[seat]
                for table, goal in zip(self.tables, goals, strict=True)
                for seat in (0, 1)
            )

        wait_for(all_have_moved, patience, what="every player to move")

    def stop_celery_then_run_two_of_each(self):
        for process in self.celery:
            process.kill()
        deserted = [self._deserted_game() for _ in range(10)]
        self.see_every_player_move()
        for entry in BEAT_SCHEDULE.values():
            task_id = str(uuid.uuid4())
            for _ in range(2):  # The same task, delivered twice.
                celery.send_task(entry["task"], task_id=task_id)
        self.celery = [*self.start_celery(), *self.start_celery()]
        unswept = Match.objects.unfinished().filter(pk__in=deserted)
        wait_for(lambda: not unswept.exists(), PATIENCE_SECONDS)

    def _deserted_game(self):
        """Its deadlines are backdated, so they can fall in the outage of an earlier fault."""
        self.deserted.add(pk := start(new_match(), ago_ms=65_000).pk)
        return pk

    def restart_redis(self):
        self.site.redis.kill()
        self.see_every_player_move()
        self.site.redis.start()

    def kill_one_web_process(self):
        web = self.rng.choice(self.webs)
        web.kill()
        self.see_every_player_move()
        web.start()

    def restart_web_processes_in_turn(self):
        for web in self.webs:
            web.restart()

    def restart_postgres(self):
        connection.close()
        self.site.postgres.stop()
        time.sleep(4)
        self.site.postgres.start()
        connection.pool.check()

    def kill_all_web_processes_briefly(self):
        self._kill_all_web_processes(seconds=0)

    def kill_all_web_processes_past_a_deadline(self):
        before = set(Match.objects.unfinished().values_list("pk", flat=True))
        self._kill_all_web_processes(seconds=20)
        self.see_every_player_move()
        if not Match.objects.filter(pk__in=before, reason=Reason.VOID).exists():
            self.broken.append("The long outage voided no game")

    def _kill_all_web_processes(self, seconds):
        before = audit.recorded_outages()
        for web in self.webs:
            web.kill()
        down_at = time.monotonic()
        time.sleep(seconds)
        for web in [web.start(wait=False) for web in self.webs]:
            web.wait_until_ready()
        up_at = time.monotonic()
        wait_for(lambda: all(min(t.connected_at) > down_at for t in self.tables), PATIENCE_SECONDS)
        back_at = max(max(table.connected_at) for table in self.tables)
        self.figures["last_player_back_s"].append(round(max(back_at - up_at, 0), 1))
        self.outages |= audit.recorded_outages() - before

    def rush_to_play(self):
        result = self.visitors.rush_to_play(self.options.rush)
        self.figures["rushes"].append(result)
        if others := result["endings"].keys() - {"resignation"}:
            self.broken.append(f"The rush had games that ended by {', '.join(others)}")
        if not result["confirmed"]:
            self.broken.append("Nobody in the rush was asked to confirm a game")

    def rush_to_log_in(self):
        began = time.monotonic()
        kept_out = self.visitors.rush_to_log_in()
        self.figures["logins_s"].append(round(time.monotonic() - began))
        if kept_out:
            self.broken.append(f"{kept_out} right passwords did not get in")

    def stall_a_web_process(self):
        for seconds in self._stall_lengths():
            self._stall("a web process", self.webs[0].stalled(), seconds)

    def stall_the_log(self):
        for seconds in self._stall_lengths():
            self._stall("the log", self.site.postgres.log_locked(), seconds)

    def silence_postgres(self):
        self._stall("silent connections", self._silence_until_all_have_moved(), 2.5)

    @contextmanager
    def _silence_until_all_have_moved(self):
        with self.site.postgres.silenced():
            began = time.monotonic()
            yield
            self.see_every_player_move(patience=RECOVERY_SECONDS)
            self.figures["silence_outlived_s"].append(round(time.monotonic() - began, 1))
        connection.close()

    def _stall_lengths(self):
        return (1, 2.5, 25) if self.options.short else (1, 2.5, self.rng.uniform(3, 25), 25)

    def _stall(self, what, stall, seconds):
        harm = harm_done_by(stall, seconds, [self.webs[0], self.webs[-1]])
        self.broken += [f"A stall of {what} for {seconds:.1f} s: {each}" for each in harm]
        self.see_every_player_move()

    def step_the_clock(self):
        shared_clock().advance(STEP_MS, outage=True)
        self.see_every_player_move()
        shared_clock().advance(-STEP_MS, outage=True)
        deserted = self._deserted_game()
        wait_for(Match.objects.finished().filter(pk=deserted).exists, RECOVERY_SECONDS)
        wait_for(lambda: not uptime.is_ahead(), RECOVERY_SECONDS)

    def kill_the_proxy(self):
        for seconds in (20,) if self.options.short else (25, 70):
            self._cut_players_off(Front.cut, seconds)

    def silence_the_proxy(self):
        for seconds in (20,) if self.options.short else (2, 25, 70):
            self._cut_players_off(Front.stall, seconds)

    def _cut_players_off(self, how, seconds):
        voids = Match.objects.filter(pk__in=[t.match_id for t in self.tables], reason=Reason.VOID)
        for front in self.fronts:
            how(front)
        time.sleep(seconds)
        for front in self.fronts:
            front.resume()
        self.see_every_player_move()
        if seconds < 50 and (count := voids.count()):
            self.broken.append(f"{seconds} s without the proxy cost {count} games")

    def try_tricks(self):
        web = self.webs[0]
        self.figures["floods"].append(cost := tricks.flood(web))
        if cost["answered"] > tricks.FLOODERS * tricks.MESSAGES / 4:
            self.broken.append(f"A flood of pings met no limit: {cost}")
        self.figures["fumens"].append(reloads := tricks.reload_fumen(web))
        if not reloads["served"]:
            self.broken.append("The longest fumen was never served")
        for trick, paid in (("A flood of pings", cost), ("Reloading a fumen", reloads)):
            if paid["paused_ms"] > tricks.MOST_GAINED_MS:
                self.broken.append(f"{trick} stopped a game's clock: {paid}")
        self.broken += [f"Squatting a seat: {each}" for each in tricks.squat(web)]
        self.broken += [f"Closing the tab: {each}" for each in tricks.blink(web, self.webs[-1])]

    def report(self, seconds):
        refusals = sum((seat for table in self.tables for seat in table.refusals), Counter())
        return {
            "seconds": round(seconds),
            "matches": Match.objects.count(),
            "endings": Counter(Match.objects.values_list("reason", flat=True)),
            "acknowledged": sum(sum(table.acknowledged) for table in self.tables),
            "connections": sum(sum(table.connections) for table in self.tables),
            "arena_games": self.arena.row.matches.count(),
            "refusals": refusals,
            "outages": [round((ended - began) / 1000, 1) for began, ended in sorted(self.outages)],
            **self.figures,
            "broken": self.broken,
        }
