"""The site's processes, and the store and Redis that they share.

The app keeps a process's state in a few module-level objects. Each simulated process has its own,
and puts them in place whenever it runs.
"""

import asyncio
import atexit
import logging
import secrets
import time
from collections import defaultdict, deque
from contextlib import suppress
from functools import partial

import msgpack
from django.db import Error, OperationalError, connection

from blockfall import bus
from blockfall.live import consumer, heartbeat, hub
from blockfall.matches import sweeping
from blockfall.serving import backlog
from blockfall.sets import progress
from blockfall.sockets import consumer as base_consumer
from blockfall.sockets import feeds, limits, pools, rechecking
from blockfall.sockets.handshake import Handshake
from blockfall.sockets.stopwatch import Stopwatch, stopwatch
from tests.simulation.scheduler import Loop

EPOCH_NS = 1_800_000_000 * 10**9

current = None  # The process that is running.


class Process:
    def __init__(self, world, skew=0.0, round_trip=0.001):
        self.world, self.skew, self.round_trip = world, skew, round_trip
        self.loop = Loop(world.time, self.enter, world.broken.append)
        self.loop.run_in_executor = self.run_on_thread
        self.stopped_since = self.stopped_until = 0.0
        self.at_exit, self.hub, self.exchange, self.feeds = [], None, None, {}
        self._own = [
            (stopwatch, vars(Stopwatch())),
            (limits.allowances, vars(limits.Allowances())),
            (base_consumer._places, vars(limits.Places())),
            (backlog.backlog, vars(backlog.Backlog())),
            (heartbeat.last, vars(heartbeat.Moments())),
        ]
        self._waiting, self._busy_threads = defaultdict(deque), defaultdict(int)
        world.processes.append(self)

    def enter(self):
        global current
        if current is not self:
            if current:
                current.exchange = bus._exchange
            current, bus._exchange, feeds._feeds = self, self.exchange, self.feeds
            for shared, own in self._own:
                shared.__dict__ = own

    def stop_for(self, seconds):
        """As by SIGSTOP: its threads too."""
        if self.stopped_until <= self.world.time.now:
            self.stopped_since = self.world.time.now
        self.loop.spend(seconds)
        self.stopped_until = self.loop.busy_until

    def bury(self):
        """Let its coroutines clean up now, while its own state is in place."""
        self.loop.is_dead = True
        self.enter()
        asyncio._set_running_loop(self.loop)
        while self.loop.tasks:
            task, _ = self.loop.tasks.popitem()
            with suppress(Exception):
                task.get_coro().close()
        asyncio._set_running_loop(None)

    def run_on_thread(self, pool, function, *args):
        future = self.loop.create_future()
        self._waiting[pool].append((self.world.time.now, future, partial(function, *args)))
        self._start_work(pool)
        return future

    def wait_for_thread(self, pool):
        waiting = self._waiting[pool]
        return self.world.time.now - waiting[0][0] if waiting else 0

    def _start_work(self, pool):
        waiting = self._waiting[pool]
        while waiting and self._busy_threads[pool] < getattr(pool, "_max_workers", 1):
            _, future, work = waiting.popleft()
            if not future.cancelled():
                self._busy_threads[pool] += 1
                self.world.store.ask(self, work, partial(self._finish_work, pool, future))

    def _finish_work(self, pool, future, result, error):
        self._busy_threads[pool] -= 1
        if not self.loop.is_dead:
            self.loop.call_soon(_settle, future, result, error)
            self._start_work(pool)


def _settle(future, result, error):
    if not future.cancelled():
        future.set_exception(error) if error else future.set_result(result)


class Web(Process):
    def __init__(self, world, skew, round_trip):
        super().__init__(world, skew, round_trip)
        self.wires = {}
        self.loop.create_task(self._keep_beating())

    def kill(self, *, gracefully=False):
        if gracefully and self.world.store.is_well and self.stopped_until <= self.world.time.now:
            self.enter()
            for action in self.at_exit:
                action()
        self.loop.is_dead = True
        for wire in list(self.wires):
            wire.drop()

    async def _keep_beating(self):
        ahead = 0
        while True:
            with suppress(Error):
                ahead = await self.run_on_thread("heartbeat", heartbeat.beat, ahead)
            await asyncio.sleep(1)


class Worker(Process):
    def __init__(self, world):
        super().__init__(world)
        self.loop.create_task(self._keep_sweeping())

    async def _keep_sweeping(self):
        bus.subscribe("worker", print)  # Without an exchange, the bus would start a real loop.
        while True:
            await asyncio.sleep(1)
            for task in (sweeping.sweep, progress.end_deserted):
                with suppress(Error):
                    await self.run_on_thread("worker", task)


class Store:
    """A piece of work runs at one instant. Its answer takes a round trip for each query."""

    def __init__(self, world):
        self.stalled_until = self.down_until = 0.0
        self.queries = 0
        self._time, self._rng = world.time, world.rng

    @property
    def is_well(self):
        return max(self.stalled_until, self.down_until) <= self._time.now

    def ask(self, process, work, answer):
        self._time.after(process.round_trip * self._rng.random(), self._run, process, work, answer)

    def count(self, execute, *query):
        self.queries += 1
        return execute(*query)

    def _run(self, process, work, answer):
        if (until := max(self.stalled_until, process.stopped_until)) > self._time.now:
            if not process.loop.is_dead:
                self._time.at(until, self.ask, process, work, answer)
            return
        result, error, before = None, None, self.queries
        if self.is_well:
            process.enter()
            try:
                result = work()
            except Exception as raised:
                error = raised
        seconds = process.round_trip * (self.queries - before)
        self._time.after(seconds, self._answer, answer, result, error, not self.is_well)

    def _answer(self, answer, result, error, was_down):
        if was_down or self.down_until > self._time.now:  # The work may have been committed.
            result, error = None, OperationalError("the store is down")
        answer(result, error)


class Redis:
    """A channel layer."""

    def __init__(self, world):
        self.down_until = 0.0
        self._time, self._groups = world.time, defaultdict(dict)

    async def new_channel(self):
        return current, asyncio.Queue()

    async def group_add(self, group, channel):
        self._check()
        self._groups[group][channel] = None

    async def group_discard(self, group, channel):
        self._check()
        self._groups[group].pop(channel, None)

    async def group_send(self, group, message):
        self._check()
        for process, queue in self._groups[group]:
            if not process.loop.is_dead:
                process.loop.call_later(0.001, queue.put_nowait, msgpack.packb(message))

    async def receive(self, channel):
        return msgpack.unpackb(await channel[1].get())

    def _check(self):
        if self.down_until > self._time.now:
            raise ConnectionError("Redis is down")


class _Errors(logging.Handler):
    def emit(self, record):
        error = record.exc_info and record.exc_info[1]
        if not isinstance(error and (error.__cause__ or error), OperationalError):
            current.world.broken.append(f"{record.getMessage()}: {error!r}")


def install():
    """Put the simulated outside in place of the real one, for the rest of this process's life."""

    def own_hub():
        current.hub = current.hub or hub.Hub()
        return current.hub

    async def run(pool, function, *args):
        return await current.run_on_thread(pool._threads, function, *args)

    def wall_ns():
        world = current.world
        return EPOCH_NS + round((world.time.now + world.clock_step + current.skew) * 1e9)

    def player_of(handshake, *_):
        return current.world.players.get(handshake._bearer)

    time.monotonic = lambda: current.world.time.now
    time.monotonic_ns = lambda: round(current.world.time.now * 1e9)
    time.time_ns = wall_ns
    secrets.token_hex = lambda size: current.world.token_hex(size)
    atexit.register = lambda action: current.at_exit.append(action)
    consumer.hub = own_hub
    heartbeat.start = lambda: None
    bus._shared_layer = lambda: current.world.redis
    pools.QueryQueue.run = run
    pools.QueryQueue.wait_seconds = property(lambda pool: current.wait_for_thread(pool._threads))
    Handshake.identify = Handshake.confirm = player_of
    rechecking.rechecker.add = rechecking.rechecker.remove = lambda socket: None
    connection.execute_wrappers.append(lambda *query: current.world.store.count(*query))
    logging.getLogger().addHandler(_Errors(logging.ERROR))
    logging.getLogger().setLevel(logging.ERROR)
