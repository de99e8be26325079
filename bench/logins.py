"""What thirty logins at once, from one address, do to the moves of a live game.

python -m bench.logins [--postgres] [--checkout FOLDER_OF_ANOTHER_RELEASE]
"""

import argparse
import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from websockets.exceptions import InvalidHandshake

from bench.scratch_database import scratch_database
from tests.support.deployment import Deployment, WebProcess
from tests.support.processes import free_port
from tests.support.programs import ROOT
from tests.support.servers import RedisServer

LOGINS = 30
PAUSE_SECONDS = 0.1
MOVES_A_MATCH = 8


def moves_until(server, is_done):
    """The milliseconds from each placement until its player hears that it is stored."""
    from tests.support.matches import new_match, start
    from tests.support.sockets import SEED, sit

    times = []
    while not is_done():
        match = start(new_match(rated=False, seed=SEED))
        try:
            player = sit(server, match, 0)
        except InvalidHandshake:
            print("a player's socket could not be opened")
            continue
        with player:
            for _ in range(MOVES_A_MATCH):
                time.sleep(PAUSE_SECONDS)
                sent = time.perf_counter()
                player.place()
                times.append((time.perf_counter() - sent) * 1000)
    return times


def measure(server):
    from django.contrib.auth.hashers import PBKDF2PasswordHasher

    from site_config.accounts.models import User
    from tests.support.members import PASSWORD
    from tests.support.web import WebClient

    hashed = PBKDF2PasswordHasher().encode(PASSWORD, "a salt of the usual length")
    names = [User.objects.create(username=f"m{n}", password=hashed).username for n in range(LOGINS)]

    def log_in(name):
        return WebClient(server.url).log_in(name).url == f"{server.url}/", time.monotonic()

    quiet_until = time.monotonic() + 5
    report("quiet", moves_until(server, lambda: time.monotonic() > quiet_until))
    with ThreadPoolExecutor(LOGINS) as room:
        began, logins = time.monotonic(), [room.submit(log_in, name) for name in names]
        report("logins", moves_until(server, lambda: all(each.done() for each in logins)))
    entered, ended = zip(*(each.result() for each in logins), strict=True)
    print(f"{sum(entered)} of {LOGINS} got in, the last after {max(ended) - began:.1f} s")


def report(phase, times):
    median, slowest = statistics.median(times), max(times)
    print(f"{phase}: {len(times)} moves, median {median:.0f} ms, slowest {slowest:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="with Redis, as under compose")
    parser.add_argument("--checkout", type=Path, default=ROOT)
    options = parser.parse_args()
    with ExitStack() as stack:
        stack.enter_context(scratch_database(options.postgres))
        deployment = Deployment(
            os.environ["BLOCKFALL_DATA_DIR"],
            BLOCKFALL_DATA_DIR=os.environ["BLOCKFALL_DATA_DIR"],
            DJANGO_SETTINGS_MODULE="site_config.settings",
            REDIS_URL=stack.enter_context(RedisServer()).url if options.postgres else None,
        )
        stack.enter_context(deployment)
        if options.postgres:
            deployment.manage("createcachetable")
        port = free_port()
        manage = [sys.executable, options.checkout / "manage.py"]
        serve = [*manage, "serve", "--web-only", "--port", port]
        log = deployment.log_path("web")
        measure(deployment.add(WebProcess(serve, port, log, env=deployment.env)))


if __name__ == "__main__":
    main()
