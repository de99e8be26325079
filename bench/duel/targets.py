"""The headline figures, for one daphne process."""

import asyncio
import time

from bench.duel.load import each, rss_kb
from bench.duel.pairs import EchoPair, RelayPair

MATCHES = 100
# Each rung is the square root of 2 above the last.
LADDER = (6, 9, 12, 18, 25, 35, 50, 71, 100, 141, 200, 283, 400)
RUNG_SECONDS = 6
IN_A_ROW, WAVE = 1000, 50


def measure_targets(bench, seconds):
    web = bench.start_web("--web-only")

    def game(matches, seconds=RUNG_SECONDS):
        return bench.measure("blockfall", bench.game_pairs(matches, web), seconds)

    def baseline(label, kind, matches):
        return bench.measure(label, bench.baseline_pairs(kind, matches, web), RUNG_SECONDS)

    idle_kb = game(2, seconds=1).rss_kb
    main = game(MATCHES, seconds)
    beside_echo, echo = main, baseline("echo", EchoPair, MATCHES)
    if not (main.holds and echo.holds):
        beside_echo, echo = game(MATCHES // 2), baseline("echo", EchoPair, MATCHES // 2)
    relay = _capacity(lambda matches: baseline("relay", RelayPair, matches), first=12)
    beside_relay = game(relay.matches)
    capacity = _capacity(game, first=MATCHES, known=main)
    web.stop()  # A leak could hide in the heap that its overload has left free.
    growth_kb = _growth_over_many_matches(bench, bench.start_web("--web-only"))
    return {
        "matches": MATCHES,
        "lost": main.lost,
        "p50_ms": main.p50_ms,
        "p99_ms": main.p99_ms,
        "cpu_vs_echo": _cpu_ratio(beside_echo, echo),
        "cpu_vs_relay": _cpu_ratio(beside_relay, relay),
        "capacity_vs_relay": round(capacity.matches / relay.matches, 1),
        "cpu_vs_echo_at": echo.matches,
        "cpu_vs_relay_at": relay.matches,
        "capacity": capacity.matches,
        "kb_a_match": round((main.rss_kb - idle_kb) / (MATCHES - 2)),
        "kb_growth_over_1000": growth_kb,
        "generator_load": round(main.generator_load, 2),
    }


def _cpu_ratio(ours, theirs):
    """None unless both held the load: a server that falls behind works in cheaper batches."""
    return round(ours.cpu_ms / theirs.cpu_ms, 2) if ours.holds and theirs.holds else None


def _capacity(measure, first, known=None):
    """The figures at the highest rung that holds. A narrow miss gets a second try."""

    def attempt(rung):
        figures = measure(LADDER[rung])
        return measure(LADDER[rung]) if not figures.holds and figures.p99_ms < 300 else figures

    rung = LADDER.index(first)
    best = known or attempt(rung)
    if best.holds:
        while rung + 1 < len(LADDER) and (higher := attempt(rung + 1)).holds:
            rung, best = rung + 1, higher
    while not best.holds:
        if not rung:
            raise SystemExit("No load was held at all. Is the machine busy with something else?")
        rung -= 1
        best = attempt(rung)
    return best


def _growth_over_many_matches(bench, web):
    async def play_briefly(pair):
        await pair.connect()
        now = time.monotonic()
        await pair.play(now, now + 0.1, speed=15)
        await pair.finish()

    def size_after_a_wave():
        asyncio.run(each(bench.game_pairs(WAVE, web, started=True), play_briefly))
        return rss_kb([web])

    size_after_a_wave()
    sizes = [size_after_a_wave()]
    for _ in range(IN_A_ROW // WAVE):
        sizes.append(size_after_a_wave())
        print(f"\r{WAVE * (len(sizes) - 1)} matches in a row: {sizes[-1]} KB", end="", flush=True)
    print(f", from {sizes[0]} KB")
    return sizes[-1] - sizes[0]
