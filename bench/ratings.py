"""Time and memory of `rebuild_ratings`, and how long it holds up a game's ending.

python -m bench.ratings [--games 25000 50000 100000] [--postgres]
"""

import argparse
import os
import subprocess
import time

from django.db import transaction

from bench.scratch_database import refill, scratch_database
from tests.support.deployment import MANAGE

PROBE_SECONDS = 0.02


def measure():
    """Runs the command, and all the while takes the lock that an ending takes."""
    from blockfall.models import Player

    began, longest_wait = time.perf_counter(), 0
    command = subprocess.Popen(
        [*MANAGE, "rebuild_ratings"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    while not (ended := os.wait4(command.pid, os.WNOHANG))[0]:
        asked = time.perf_counter()
        with transaction.atomic():
            Player.objects.lock(1, 2)
            longest_wait = max(longest_wait, time.perf_counter() - asked)
        time.sleep(PROBE_SECONDS)
    _, status, usage = ended
    if status:
        raise SystemExit("rebuild_ratings failed")
    return (
        f"{time.perf_counter() - began:6.1f} s  {usage.ru_utime + usage.ru_stime:6.1f} s CPU"
        f"  {usage.ru_maxrss / 1024:4.0f} MB  held up {longest_wait * 1000:5.0f} ms"
        f"  {command.stdout.read().decode().splitlines()[-1].partition('. ')[2]}"
    )


def annul_the_first_games():
    """The worst case: the change spreads to nearly every later game."""
    from blockfall.models import Match
    from blockfall.staff import moderation

    for match in Match.objects.counting_for_ratings()[:200]:
        moderation.annul(match, moderation.Decision(None, "Benchmark."))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, nargs="+", default=[25_000, 50_000, 100_000])
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    with scratch_database(options.postgres):
        for games in options.games:
            refill(games)
            print(f"{games:>9,} untouched {measure()}", flush=True)
            annul_the_first_games()
            print(f"{games:>9,} annulled  {measure()}", flush=True)


if __name__ == "__main__":
    main()
