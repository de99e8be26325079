"""What waits for the cycle collector makes its pauses longer, and every game waits for those."""

import asyncio
import gc
import signal
import weakref

from websockets.sync.client import connect

from blockfall.sockets import pools
from tests.support.deployment import SERVER_VARIABLE, Deployment
from tests.support.waiting import wait_for

# Answers a signal with how many sockets and requests are in memory.
SETTINGS = """
import gc, os, signal
from tests.settings import *

def count(*_):
    kinds = [type(each).__name__ for each in gc.get_objects()]
    os.write(1, b"kept %d\\n" % sum(map(kinds.count, ["Intake", "BoundedRequest", "_Socket"])))

gc.disable()
signal.signal(signal.SIGUSR1, count)
"""


def test_a_closed_socket_is_freed_without_a_collection(tmp_path):
    (tmp_path / "counting.py").write_text(SETTINGS)
    variables = {"DJANGO_SETTINGS_MODULE": "counting", "PYTHONPATH": tmp_path}
    with Deployment(tmp_path, **variables, **{SERVER_VARIABLE: "daphne"}) as deployment:
        server = deployment.serve("--no-computer")

        def kept():
            answers = server.log.count("kept ")
            server.popen.send_signal(signal.SIGUSR1)
            wait_for(lambda: server.log.count("kept ") > answers)
            return int(server.log.rpartition("kept ")[2].split()[0])

        with connect(f"{server.ws_url}/ws/lobby/", proxy=None) as tab:
            tab.recv(60)
            assert kept() >= 2
        wait_for(lambda: kept() == 0)


def test_a_query_keeps_nothing_that_it_was_given():
    async def run():
        given = asyncio.Event()
        await pools.TABS.run(id, given)
        return weakref.ref(given)

    gc.disable()
    try:
        given = asyncio.run(run())
        wait_for(lambda: given() is None)
    finally:
        gc.enable()
