"""Leaves new connections in the system's queue while this process has no room for them."""

import asyncio
from typing import Any

from blockfall.live.load import open_files_allowed

# More in one turn of the event loop would hold up the moves.
MOST_A_TURN = 20
# Kept free for the database, Redis, templates and static files.
SPARE_FILES = 64
PAUSE_SECONDS = 0.05


def accept_gradually(port: Any) -> None:
    """For a Twisted port, which by itself accepts until no file is left for anything else."""
    accept, reactor = port.doRead, port.reactor

    def accept_some() -> None:
        room = open_files_allowed() - SPARE_FILES - len(reactor.getReaders())
        if room > 0:
            port.numberAccepts = min(room, MOST_A_TURN)
            accept()
        else:
            port.stopReading()
            # Twisted's own timers follow the system's clock, which may be set back.
            asyncio.get_running_loop().call_later(PAUSE_SECONDS, port.startReading)

    port.doRead = accept_some
