"""Finishes drills by straight drops, as a log or through the site's endpoints."""

import random
from datetime import timedelta
from functools import cache, partial
from itertools import count, pairwise

from django.test import Client

from blockfall import clock
from blockfall.models import Daily, Run
from blockfall.record.runs import run_event_json
from blockfall.rules.drills import RunState
from blockfall.rules.events import Hold, Place
from blockfall.rules.moves import CLOCKWISE, shift, turn
from blockfall.rules.pieces import spawn_pose
from blockfall.rules.seed import Seed
from blockfall.rules.stack import EMPTY, HEIGHT, WIDTH
from blockfall.rules.timing import COUNTDOWN_MS
from blockfall.runs import daily, tables, tickets
from tests.support.clock import shared_clock

SEED = "5e" * 32
DAY_MS = 24 * 60 * 60 * 1000
PIECES = {"dig": range(25, 71), "sprint": range(100, 121)}
_tickets = count(1)


def straight_drops(stack, piece):
    """Each pose that turns, then steps to one side and a hard drop lead to, with those actions."""
    turned, turns = spawn_pose(piece), []
    while turned and len(turns) < 4:
        for direction, action in ((-1, "left"), (1, "right")):
            pose, steps = turned, []
            while pose:
                if steps or direction < 0:
                    yield stack.landing(piece, pose), [*turns, *steps, "hardDrop"]
                pose, steps = shift(stack, piece, pose, direction, 0), [*steps, action]
        turned, turns = turn(stack, piece, turned, CLOCKWISE), [*turns, "clockwise"]


def badness(stack, piece, pose):
    after, cleared = stack.lock(piece, pose)
    columns = ["".join(row[x] for row in after.rows).lstrip(EMPTY) for x in range(WIDTH)]
    holes = sum(column.count(EMPTY) for column in columns)
    bumps = sum(abs(len(a) - len(b)) for a, b in pairwise(columns))
    lids = sum(max(column.find(EMPTY), 0) for column in columns)
    return 9 * holes + bumps + lids / 2 + (HEIGHT - pose.y) - 4 * cleared


@cache
def solve(drill, seed):
    """Each event of a finished run, at no time yet, with the actions that make it.

    A real server draws its own seeds. So that any will do, every run is of a usual length.
    """
    chance = random.Random(seed)
    for tries in range(200):
        if moves := try_to_solve(drill, seed, partial(chance.uniform, 0, min(tries, 5))):
            return moves
    raise AssertionError(f"No {drill} run was found for {seed}")


def try_to_solve(drill, seed, whim):
    state, moves = RunState.new(drill, Seed(seed)), []
    while state.rows_left:
        if not state.player.is_playing or state.player.pieces > PIECES[drill][-1]:
            return None
        players = [state.player, state.player.swap_hold(state.seed, 0)]
        _, holds, pose, actions = min(
            (badness(each.stack, each.piece, pose) + whim(), holds, pose, actions)
            for holds, each in enumerate(players)
            if each.is_playing
            for pose, actions in straight_drops(each.stack, each.piece)
        )
        steps = [(Hold(0, 0), ["hold"])] * holds
        steps.append((Place(0, 0, players[holds].piece, pose, len(actions) + holds, 0), actions))
        for event, _ in steps:
            state = state.apply(event)
        moves += steps
    return moves if state.player.pieces in PIECES[drill] else None


def log_of(drill, seed, ms, is_even=False):
    """It takes `ms`, and unless `is_even` has a person's uneven rhythm."""
    events = [run_event_json(event) for event, _ in solve(drill, seed)]
    chance, t = random.Random(seed), 0
    for event in events:
        if event["type"] == "place":
            t += 1 if is_even else chance.choice((1, 1, 2, 5))
        event["t"] = t
    return [event | {"t": event["t"] * ms // t} for event in events]


def new_ticket():
    return f"{next(_tickets):064x}"


class Runner:
    """A member, or with None a visitor, who speaks to the site as its page does."""

    def __init__(self, player=None):
        self.player, self.client = player, Client(headers={"Host": "localhost"})
        if player:
            self.client.force_login(player.user)

    def get(self, path, **query):
        return self.client.get(path, query)

    def post(self, act, **body):
        return self.client.post(f"/runs/{act}/", body, content_type="application/json")

    def begin(self, kind="ranked", drill="dig", rival=None):
        """Gives the answer, and notes the ticket and the seed."""
        self.ticket, self.drill = new_ticket(), drill
        if kind == "ranked":
            self.ticket, terms = tickets.issue(self.player, drill)[0]["ticket"], {"drill": drill}
        elif kind == "daily":
            self.drill, terms = daily.drill_of(tables.today()), {"day": tables.today()}
        else:
            self.drill, terms = rival.drill, {"rival": rival.pk}
        answer = self.post("begin", kind=kind, ticket=self.ticket, **terms)
        self.seed = answer.json().get("seed")
        return answer

    def finish(self, events):
        return self.post("finish", ticket=self.ticket, events=events)

    def log(self, ms, **rhythm):
        return log_of(str(self.drill), self.seed, ms, **rhythm)

    def run(self, ms, kind="ranked", is_even=False, **terms):
        """An honest run of that length, on the injected clock."""
        assert self.begin(kind, **terms).status_code == 200
        events = self.log(ms, is_even=is_even)
        shared_clock().advance(ms + (COUNTDOWN_MS if kind == "daily" else 0))
        self.answer = self.finish(events).json()
        return Run.objects.get(attempt__ticket=self.ticket)


def go_to(moment):
    shared_clock().advance(clock.to_ms(moment) - clock.now_ms())


def stored_run(player, ms, kind="ranked", drill="dig", days_ago=0, rival=None):
    """For a page to show. It moves no clock."""
    started_at = clock.now() - timedelta(days_ago)
    day = tables.day_of(started_at) if kind == "daily" else None
    if day:
        drill = daily.drill_of(day).value
        Daily.objects.get_or_create(day=day, defaults={"seed": SEED})
    log = log_of(drill, SEED, ms)
    keys = [event["keys"] for event in log if "keys" in event]
    terms = {"kind": kind, "drill": drill, "seed": SEED, "day": day, "started_at": started_at}
    totals = {"ms": ms, "played_ms": ms, "pieces": len(keys), "keys": sum(keys)}
    run = Run.objects.create(
        player=player, rival=rival, log=log, was_best=kind == "ranked", **terms, **totals
    )
    tables.refresh(run)
    return run


def run_pages(member, rival):
    """Fills the pages of runs with these two, and gives their paths by label."""
    run = stored_run(member, 40_000)
    race = stored_run(rival, 30_000, "race", rival=run)
    stored_run(rival, 50_000)
    secret, past = (stored_run(rival, 60_000, "daily", days_ago=days) for days in (0, 1))
    return {
        "daily": "/daily/",
        "an earlier daily": f"/daily/{past.day}/",
        "playing the daily": "/daily/play/",
        "table of runs": "/leaderboard/runs/dig/",
        "run": run.get_absolute_url(),
        "run of today's daily": secret.get_absolute_url(),
        "finished race": race.get_absolute_url(),
        "racing": f"{run.get_absolute_url()}race/",
    }
