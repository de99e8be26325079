"""Time and queries of the admin's pages on a small site and on a large one.

python -m bench.admin_lists [--games 1000 100000] [--postgres]
"""

import argparse
import statistics
import time
from datetime import timedelta

from django.contrib.auth import get_user_model
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from bench.scratch_database import refill, scratch_database
from blockfall import clock

REPEATS = 5


def pages(games):
    today = clock.now().date()
    return {
        "matches": "match/",
        "matches, last page": f"match/?p={games // 50}",
        "matches of a player": "match/?q=member1",
        "matches of two players": "match/?q=member1+member2",
        "matches by part of a name": "match/?q=ember",
        "matches by ending, rated": "match/?reason__exact=piece_limit&rated__exact=1",
        "matches by date": f"match/?from={today - timedelta(days=90)}&to={today}",
        "live matches": "match/?state=live",
        "one match": "match/100/change/",
        "players by rating": "player/?o=-3",
        "the busiest player": "player/1/change/",
        "rating changes": "ratingchange/",
        "overview": "overview/",
    }


def measure(client, address):
    walls, cpus = [], []
    for _ in range(REPEATS):
        wall, cpu = time.perf_counter(), time.process_time()
        with CaptureQueriesContext(connection) as queries:
            response = client.get(f"/admin/blockfall/{address}")
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
        if response.status_code != 200:
            raise SystemExit(f"{address} answered {response.status_code}")
    wall_ms, cpu_ms = (1000 * statistics.median(times) for times in (walls, cpus))
    return f"{wall_ms:5.0f} ms  {cpu_ms:5.0f} ms CPU  {len(queries):3} queries"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    with scratch_database(options.postgres):
        for games in options.games:
            refill(games)
            client = Client(headers={"host": "localhost"})
            client.force_login(get_user_model().objects.create_superuser("owner"))
            for name, address in pages(games).items():
                print(f"{games:>9,}  {name:26} {measure(client, address)}", flush=True)


if __name__ == "__main__":
    main()
