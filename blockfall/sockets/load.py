"""How hard pressed this process is, so that players can come before everything else."""

import sys
from collections.abc import Mapping
from typing import Any

from blockfall.sockets.pools import GAMES
from blockfall.sockets.stopwatch import stopwatch

STRAINED_LAG_MS = 30
STRAINED_WAIT_SECONDS = 0.25
DEAF_SECONDS = 1
# Of the open files allowed, the share that sockets other than players' may take.
SHARE_FOR_TABS = 0.5
# An ASGI extension of `serve` and `run_blockfall`, which ration what they read from sockets.
FAVOUR = "blockfall.favour"


def has_games() -> bool:
    return stopwatch.is_running


def is_lagging() -> bool:
    return stopwatch.usual_lag > STRAINED_LAG_MS


def is_strained() -> bool:
    """Whether more work would hold up the games that are on."""
    return is_lagging() or GAMES.wait_seconds > STRAINED_WAIT_SECONDS


def is_deaf() -> bool:
    """Whether a player would wait too long to be heard. Any thread may ask."""
    return max(stopwatch.unattended_ms / 1000, GAMES.wait_seconds) > DEAF_SECONDS


def favour(scope: Mapping[str, Any]) -> None:
    """Have the server read this accepted socket without making it wait behind others."""
    if extension := (scope.get("extensions") or {}).get(FAVOUR):
        extension["ask"]()


def open_files_allowed() -> int:
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit


def most_tabs() -> int:
    return int(open_files_allowed() * SHARE_FOR_TABS)
