"""Puts a steady load on a server and measures it."""

import asyncio
import gc
import statistics
import sys
import time
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

import psutil
from django.conf import settings
from django.db import transaction

from bench.duel.pairs import GamePair
from bench.duel.scripts import PIECE_MS, scripts
from blockfall.models import LogEntry
from tests.support.deployment import WebProcess
from tests.support.matches import new_match, new_player, start
from tests.support.members import session_cookie
from tests.support.processes import free_port
from tests.support.programs import ROOT

HELD_P99_MS = 100
WARM_UP_SECONDS = 1.5
AT_ONCE = 20  # Pairs that connect or leave together, outside the timed part.


def percentile(values, share):
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def spread(values_ms):
    return {
        "p50_ms": round(statistics.median(values_ms), 1),
        "p99_ms": round(percentile(values_ms, 0.99), 1),
    }


@dataclass(frozen=True)
class Figures:
    matches: int
    lost: int
    p50_ms: float
    p99_ms: float
    cpu_ms: float  # Of the web processes, for each message sent to them.
    server_load: float  # Shares of one core.
    generator_load: float
    machine_load: float
    rss_kb: int

    @property
    def holds(self):
        return not self.lost and self.p99_ms <= HELD_P99_MS

    def __str__(self):
        return (
            f"{self.matches:4} matches: lost {self.lost}, p50 {self.p50_ms} ms, "
            f"p99 {self.p99_ms} ms, {self.cpu_ms:.2f} ms CPU a message; cores: server "
            f"{self.server_load:.2f}, generator {self.generator_load:.2f}, "
            f"machine {self.machine_load:.2f}"
        )


class Bench:
    def __init__(self, deployment):
        self.deployment = deployment
        self._members = []
        settings.CHANNEL_LAYERS = {}  # No lobby is open to hear of the matches made here.

    def start_web(self, *options):
        port = free_port()
        args = [sys.executable, "-m", "bench.duel.server", "--port", port, *options]
        log = self.deployment.log_path("web")
        return self.deployment.add(WebProcess(args, port, log, env=self.deployment.env, cwd=ROOT))

    def baseline_pairs(self, kind, matches, web):
        return [kind(script, (web, web)) for script in islice(cycle(scripts()), matches)]

    @transaction.atomic
    def game_pairs(self, matches, *webs, started=False):
        """With two web processes, opponents sit on different ones."""
        while len(self._members) < 2 * matches:
            player = new_player()
            self._members.append((player, session_cookie(player.user)))
        pairs = []
        for number, script in zip(range(matches), cycle(scripts()), strict=False):
            players, cookies = zip(*self._members[2 * number : 2 * number + 2], strict=True)
            match = new_match(*players, seed=script.seed)
            match = start(match) if started else match
            pairs.append(GamePair(script, (webs[0], webs[-1]), match, cookies))
        return pairs

    def measure(self, label, pairs, seconds, beside=None):
        """`beside` is a coroutine function that runs for as long as the games do."""
        gc.collect()
        gc.disable()  # The generator's own pauses would count as the server's delay.
        try:
            began, before, after = asyncio.run(_play(pairs, seconds, beside))
        finally:
            gc.enable()
        timed = range(int(began * 1e6), int((began + seconds) * 1e6))
        delays = [
            (arrived - placed) * 1000
            for pair in pairs
            for placed, arrived in zip(pair.placed_at, pair.arrived_at, strict=False)
            if placed >= began
        ]
        messages = sum(int(at * 1e6) in timed for pair in pairs for at in pair.sent_at)
        server, generator, machine = (b - a for a, b in zip(before[:3], after[:3], strict=True))
        figures = Figures(
            matches=len(pairs),
            lost=_lost(pairs),
            **spread(delays),
            cpu_ms=server * 1000 / messages,
            server_load=server / seconds,
            generator_load=generator / seconds,
            machine_load=machine / seconds,
            rss_kb=after[3],
        )
        print(f"{label:10}{figures}", flush=True)
        return figures


async def each(pairs, step, at_once=AT_ONCE):
    turns = asyncio.Semaphore(at_once)

    async def take_turn(pair):
        async with turns:
            await step(pair)

    await asyncio.gather(*map(take_turn, pairs))


def rss_kb(webs):
    return sum(psutil.Process(web.pid).memory_info().rss for web in set(webs)) // 1024


async def _play(pairs, seconds, beside):
    await each(pairs, lambda pair: pair.connect())
    await asyncio.gather(*(pair.get_ready() for pair in pairs))
    rng, now = Random(len(pairs)), time.monotonic()
    began, ends = now + WARM_UP_SECONDS, now + WARM_UP_SECONDS + seconds
    games = [pair.play(now + rng.random() * PIECE_MS / 1000, ends) for pair in pairs]
    playing = asyncio.gather(*games, *([beside(ends)] if beside else []))
    await asyncio.sleep(began - time.monotonic())
    before = _usage(pairs[0].webs)
    await asyncio.sleep(ends - time.monotonic())
    after = _usage(pairs[0].webs)
    await playing
    await each(pairs, lambda pair: pair.finish())
    return began, before, after


def _usage(webs):
    server = sum(sum(psutil.Process(web.pid).cpu_times()[:2]) for web in set(webs))
    machine = psutil.cpu_times()
    return server, time.process_time(), machine.user + machine.nice + machine.system, rss_kb(webs)


def _lost(pairs):
    """Placements that did not arrive, any refusal, and arrivals that the log lacks."""
    lost = sum(len(pair.placed_at) - len(pair.arrived_at) + pair.refusals for pair in pairs)
    if isinstance(pairs[0], GamePair):
        logged = LogEntry.objects.filter(match__in=[pair.match for pair in pairs], kind="place")
        lost += abs(sum(len(pair.arrived_at) for pair in pairs) - logged.count())
    return lost
