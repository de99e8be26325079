"""What members' idle pages cost a web process, beside release 0.1.0's in the same minute.

python -m bench.idle_pages FOLDER_OF_THAT_RELEASE
"""

import argparse
import asyncio
import json
import os
import tempfile
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from websockets.asyncio.client import connect

from tests.support.deployment import Deployment
from tests.support.programs import ROOT

PAGES = (1, 200)
SECONDS = 60
# As the pages of each do, when they have no offer.
RELEASED_PING_SECONDS = 2
PING_SECONDS = 4
MAKE_COOKIES = f"""
from tests.support.members import new_member, session_cookie
for _ in range({max(PAGES)}):
    print(session_cookie(new_member()))
"""


def cpu_seconds(server):
    fields = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def idle(socket, ping_seconds):
    for number in count():
        await socket.send(json.dumps({"type": "ping", "id": number}))
        while json.loads(await socket.recv())["type"] != "pong":
            pass
        await asyncio.sleep(ping_seconds)


async def measure(sites):
    pages = []
    for size in PAGES:
        while len(pages) < size * len(sites):
            for root, (server, cookies) in sites.items():
                socket = await connect(
                    f"{server.ws_url}/ws/lobby/?lasting=1",
                    origin=server.url,
                    additional_headers={"Cookie": cookies.pop()},
                    proxy=None,
                )
                pause = PING_SECONDS if root == ROOT else RELEASED_PING_SECONDS
                pages.append(asyncio.create_task(idle(socket, pause)))
        await asyncio.sleep(5)
        before = {name: cpu_seconds(server) for name, (server, _) in sites.items()}
        await asyncio.sleep(SECONDS)
        if any(page.done() for page in pages):
            raise RuntimeError("A page lost its socket.")
        for name, (server, _) in sites.items():
            ms = 1000 * (cpu_seconds(server) - before[name]) / SECONDS
            print(f"{size:4} pages  {ms:6.1f} ms CPU a second  {name}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    with ExitStack() as stack:
        sites = {}
        for root in (parser.parse_args().checkout, ROOT):
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            variables = {"PYTHONPATH": root, "BLOCKFALL_SOCKETS_AN_ADDRESS": 1000}
            site = stack.enter_context(Deployment(folder, root, **variables))
            site.manage("migrate")
            cookies = site.manage("shell", "-v", "0", "-c", MAKE_COOKIES).stdout.split()
            sites[root] = site.web(), cookies
        asyncio.run(measure(sites))


if __name__ == "__main__":
    main()
