"""Tells the database each second that this web process is up, idle or not."""

import logging
import threading
import time
from functools import cache

from django.db import Error, connection

from blockfall import timeouts
from blockfall.matches import uptime

logger = logging.getLogger(__name__)


@cache
def start() -> None:
    """A thread, because daphne offers no start-up hook on its event loop. Starts only once."""
    timeouts.enforce()  # Whichever process has a heartbeat serves players.
    threading.Thread(target=_keep_beating, name="blockfall-heartbeat", daemon=True).start()


def _keep_beating() -> None:
    while True:
        try:
            uptime.beat()
        except Error as error:
            logger.warning("The heartbeat cannot reach the database: %s", error)
            connection.close()
            # Left alone, a pool finds its dead connections one by one, with a growing pause.
            if pool := getattr(connection, "pool", None):
                pool.check()
        time.sleep(uptime.BEAT_EVERY.total_seconds())
