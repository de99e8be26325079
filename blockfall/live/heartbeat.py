"""Tells the database each second that this web process can hear players, idle or not."""

import logging
import threading
import time
from dataclasses import dataclass
from functools import cache
from math import inf

from django.db import Error, OperationalError, connection

from blockfall import bus
from blockfall.db import sqlite, timeouts
from blockfall.matches import log, uptime
from blockfall.sockets import load

logger = logging.getLogger(__name__)

# Beats in a row that find the last one ahead of the clock, before that is believed.
BEATS_AHEAD = 3
# Anybody can ask for a health check, and a commit holds up the moves.
PROBE_SECONDS = 1


@dataclass
class Moments:
    """The latest of each, by the monotonic clock."""

    could_store: float = inf  # A process that has not tried yet is not stuck.
    had_room: float = -inf


last = Moments()


@cache
def start() -> None:
    """A thread, because daphne offers no start-up hook on its event loop. Starts only once."""
    timeouts.enforce()  # Whichever process has a heartbeat serves players.
    sqlite.allow_many_writers()
    sqlite.start_checkpoints()
    threading.Thread(target=_keep_beating, name="blockfall-heartbeat", daemon=True).start()


def is_running() -> bool:
    """Whether this process serves games."""
    return bool(start.cache_info().currsize)


def can_store() -> bool:
    """Whether this process could store a move. That needs the database, but not Redis or Celery."""
    try:
        if is_stuck():
            raise OperationalError("the heartbeat's write has not come back")
        log.check_is_writable()
        if time.monotonic() - last.had_room > PROBE_SECONDS:
            log.check_has_room()
            last.had_room = time.monotonic()
    except Error as error:
        logger.error("The database does not answer: %s", error)
        return False
    return True


def is_stuck() -> bool:
    """Whether the heartbeat has been unable to store for a while. Makes no query."""
    return time.monotonic() - last.could_store > uptime.LONGEST_SILENCE.total_seconds()


def beat(ahead: int) -> int:
    """Takes and gives how many beats in a row have found the last one ahead of the clock."""
    log.check_is_writable()
    ahead = ahead + 1 if uptime.is_ahead() else 0
    if ahead >= BEATS_AHEAD:
        uptime.catch_up_with_clock()
    # A site too slow to hear its players counts as down.
    if not load.is_deaf():
        uptime.beat()
    last.could_store = time.monotonic()
    return ahead


def _keep_beating() -> None:
    ahead = 0
    while True:
        try:
            ahead = beat(ahead)
            bus.deliver_stored()
        except Error as error:
            logger.warning("The heartbeat cannot reach the database: %s", error)
            connection.close()
            # Left alone, a pool finds its dead connections one by one, with a growing pause.
            if pool := getattr(connection, "pool", None):
                pool.check()
        time.sleep(uptime.BEAT_EVERY.total_seconds())
