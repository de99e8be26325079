"""python -m bench.rules

Installs botris-interface in a temporary environment, as it pins an old websockets.
"""

import json
import subprocess
import tempfile
import time
import venv
from pathlib import Path
from random import Random
from statistics import mean

from blockfall.rules.events import Place
from blockfall.rules.moves import legal_placements
from blockfall.rules.pieces import PIECES, cells
from blockfall.rules.stack import EMPTY, GARBAGE, HEIGHT, WIDTH, Stack
from tests.support.games import Style, random_game

BOTRIS = "botris-interface==0.1.21"


def best_time(function, *arguments, tries=5):
    times = []
    for _ in range(tries):
        began = time.perf_counter()
        function(*arguments)
        times.append(time.perf_counter() - began)
    return min(times)


def positions():
    """From whole games, with garbage, and with blunders that make tucks and overhangs."""
    for number in range(8):
        played = random_game(number, styles=[Style(), Style(blunders=0.1)])
        for game, event in zip(played.states, played.events, strict=False):
            if isinstance(event, Place):
                yield game, event, game.players[event.seat].stack


def case_for_botris(stack, event):
    filled = [list(row) for row in stack.rows]
    for x, y in cells(event.piece, event.pose):
        filled[y][x] = event.piece
    return {"before": stack.rows, "piece": event.piece, "filled": [*map("".join, filled)]}


def botris_times(cases):
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder, "bin", "python")
        subprocess.run([python, "-m", "pip", "install", "--quiet", BOTRIS], check=True)
        script = Path(__file__).with_name("botris_side.py")
        done = subprocess.run(
            [python, script], input=json.dumps(cases), text=True, stdout=subprocess.PIPE, check=True
        )
    return json.loads(done.stdout)


def worst_search():
    """Climbs towards the stack with the slowest search. It need not even be lawful."""
    rng, worst = Random(1), 0
    for piece in PIECES:
        rows, slowest = [[EMPTY] * WIDTH for _ in range(HEIGHT)], 0
        for _ in range(4000):
            changed = [list(row) for row in rows]
            for _ in range(rng.randint(1, 3)):
                changed[rng.randrange(HEIGHT)][rng.randrange(WIDTH)] = rng.choice(EMPTY + GARBAGE)
            stack = Stack.from_rows(map("".join, changed))
            if best_time(legal_placements, stack, piece, tries=1) >= slowest:
                seconds = best_time(legal_placements, stack, piece)
                rows, slowest = (changed, seconds) if seconds >= slowest else (rows, slowest)
        stack = Stack.from_rows(map("".join, rows))
        worst = max(worst, best_time(legal_placements, stack, piece, tries=50))
    return worst


def main():
    cases = list(positions())
    print(f"Timing {len(cases)} placements in both engines", flush=True)
    theirs = botris_times([case_for_botris(stack, event) for _, event, stack in cases])
    both = [(case, times) for case, times in zip(cases, theirs, strict=True) if times]
    placing = mean(best_time(game.apply, event) for (game, event, _), _ in both)
    listing = mean(best_time(legal_placements, s, e.piece, tries=1) for (_, e, s), _ in both)
    their_placing = mean(times["placing"] for _, times in both)
    their_listing = mean(times["listing"] for _, times in both)
    figures = {
        "placements": len(both),
        "placing_us": round(placing * 1e6, 1),
        "botris_placing_us": round(their_placing * 1e6, 1),
        "placing_speedup": round(their_placing / placing, 1),
        "listing_us": round(listing * 1e6, 1),
        "botris_listing_us": round(their_listing * 1e6),
        "listing_speedup": round(their_listing / listing, 1),
        "worst_search_us": round(worst_search() * 1e6),
    }
    print(json.dumps(figures))


main()
