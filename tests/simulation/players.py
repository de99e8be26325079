"""Pages that play fairly, leave, or try tricks. Each knows only what its sockets tell it."""

import json
from dataclasses import dataclass, field

import msgspec

from blockfall.rules import timing
from tests.simulation import moves
from tests.simulation.network import Line, Link, Wire


@dataclass
class Diary:
    """What one player saw of one game."""

    events: dict = field(default_factory=dict)  # By `seq`.
    harm: list = field(default_factory=list)  # (when, what)
    started: float | None = None
    ended: float | None = None
    ends: list = field(default_factory=list)
    seated: list = field(default_factory=list)  # When each socket got its first state.
    came_in_time: bool = False  # For Ready.


class Honest:
    """Moves in time, plays on until `table.plays_until`, and then resigns."""

    is_honest = True
    seconds_a_piece = (0.4, 1.4)

    def __init__(self, table, seat, name):
        self.table, self.seat, self.name = table, seat, name
        self.world, self.time, self.rng = table.world, table.world.time, table.world.rng
        self.latency = self.rng.choice([0.005, 0.02, 0.06, 0.15])
        self.lines = [Line(self.time), table.wifi, self.world.proxy]
        self.diaries = {}
        self.absences = []  # [from, to], by their own doing.
        self.link = self.feed = self.match_id = None
        self._plan = 0

    def open_game(self, match_id):
        self.close_page()
        if match_id != self.match_id:
            self.match_id, self.diary = match_id, self.diaries.setdefault(match_id, Diary())
        self.state = self._move = self._appeared = None
        self.link = Link(self, {"match_id": match_id}, self._opened, self._receive)
        if self.table.set_id:
            route = {"subject_id": self.table.set_id}
            self.feed = Link(self, route, self._say_here, self._receive_score)

    def close_page(self, code=1000):
        self._plan += 1
        for link in filter(None, (self.link, self.feed)):
            link.close(code)
        self.link = self.feed = None

    def _opened(self):
        self._is_seated = False

    def _send(self, kind, **keys):
        self.link.send(msgspec.json.encode({"type": kind, **keys}).decode())

    def _receive(self, text):
        self.world.note(self.name, text)
        message = msgspec.json.decode(text)
        if message["type"] == "event":
            self._take_event(message)
        elif message["type"] == "state":
            self._take_state(message)
        elif message["type"] == "error":
            if message["code"] == "not_started":
                self.diary.harm.append((self.time.now, "a move after the countdown was refused"))
            if message["about"] == "place" and message["code"] != "repeated":
                self._move = None
            self._take_state(message["state"])

    def _take_state(self, state):
        self.state, self._me = state, state["players"][self.seat]
        is_new, self._is_seated = not self._is_seated, True
        if is_new:
            self.diary.seated.append(self.time.now)
            if not state["end"] and (state["starts_at"] or state["now"] < state["ready_by"]):
                self.diary.came_in_time = True
        if state["end"]:
            self.diary.ended = self.diary.ended or self.time.now
            self.diary.ends.append(state["end"])
            self._plan += 1
            self.link.close()
            self._say_here()
        elif not state["ready"][self.seat]:
            self._later(self._wait_before_ready(), self._send, "ready")
        elif state["starts_at"] is not None:
            starts = self.time.now + (state["starts_at"] - state["now"]) / 1000
            self.diary.started = self.diary.started or starts
            if self._appeared is None or starts > self.time.now:  # It keeps its own time.
                self._appeared = starts + self._me["appeared_at"] / 1000
                self._thinks = self._think()
            if self._move and self._move["n"] < self._me["pieces"]:
                self._check_seen(self._me["seen"])
            if is_new and self._move:
                self._send("place", **self._move)
            self._plan_move()

    def _take_event(self, news):
        event = self.diary.events[news["seq"]] = news["event"]
        if news["batch"]:  # As `matches/connection.js` does.
            self.time.after(0.6, self.link.send, '{"type":"ping","id":1}')
        if event["seat"] != self.seat:
            self._me["received"] += bool(news["batch"])
            return
        self._me = news["player"]
        if event["type"] == "drop":
            self._move, self._appeared = None, self.time.now
        elif self._move:
            self._check_seen(event["seen"])
        self._plan_move()

    def _check_seen(self, logged):
        if logged > self._move["seen"]:
            self.diary.harm.append((self.time.now, "garbage rose unseen"))
        self._move = None

    def _wait_before_ready(self):
        return self.rng.uniform(0, 1)

    def _think(self):
        return self.rng.uniform(*self.seconds_a_piece)

    def _plan_move(self):
        if not self._move:
            self._later(self._appeared + self._thinks - self.time.now, self._act)

    def _act(self):
        me = self._me
        if self.table.is_time_to_stop(self):
            self._send("resign")
        elif me["piece"] and me["out_at"] is None:
            checksum, pose, is_attack = moves.choose(tuple(me["stack"]), me["piece"])
            if is_attack and (wait := self._wait_for_fault()):
                self._later(wait, self._act)
                return
            about = {"n": me["pieces"], "stack": checksum, "piece": me["piece"]}
            self._move = about | pose._asdict() | {"keys": 1, "seen": me["received"]}
            self._appeared, self._thinks = self.time.now, self._think()
            self._send("place", **self._move)

    def _wait_for_fault(self):
        """An attack is at its most dangerous just as something fails, so it is saved for then."""
        for fault in self.world.faults:
            if self.time.now + 0.3 < fault.begins < self._appeared + 10:
                return fault.begins + self.rng.uniform(-0.2, 0.4) - self.time.now
        return 0

    def _later(self, seconds, action, *args):
        """In place of whatever was planned."""
        self._plan = plan = self._plan + 1
        self.time.after(seconds, lambda: plan == self._plan and action(*args))

    def _say_here(self):
        if self.feed and self.diary.ended:
            self.feed.send('{"type":"here","here":true}')

    def _receive_score(self, text):
        self.world.note(self.name, text)
        score = json.loads(text)
        if score.get("status") == "over" and self.diary.ended:
            self.close_page()
        elif score.get("match", 0) > self.match_id:
            self.open_game(score["match"])


class Thoughtful(Honest):
    """Slow enough that garbage is often overdue by their next lock."""

    seconds_a_piece = (1, 3.5)


class Slow(Honest):
    """Uses all the time that the rules give, and leaves only the grace to the network."""

    def _wait_before_ready(self):
        left = (self.state["ready_by"] - self.state["now"] - timing.GRACE_MS) / 1000
        return left if left < 15 and not self.table.set_id else 0

    def _think(self):
        return timing.budget_ms(timing.level(self._me["pieces"] + 1)) / 1000


class Cheat(Honest):
    """Plays like anybody until `trick`."""

    is_honest = False

    def __init__(self, *args):
        super().__init__(*args)
        self.time.at(self.trick_time(), self._begin)

    def trick_time(self):
        return self.rng.uniform(1, self.table.plays_until - 5)

    def _begin(self):
        self.table.plays_until = max(self.table.plays_until, self.time.now + self.watched_for)
        self.absences.append([self.time.now, float("inf")])
        self.trick()


class Leaver(Cheat):
    """Goes for good: closes the tab, cuts the connection, or just falls silent."""

    watched_for = 20

    def trick(self):
        if code := self.rng.choice([1000, 1001, 1006, None]):
            self.close_page(code)
        else:
            self.lines[0].go_silent(10**6)
            self.close_page()


class Ghost(Leaver):
    """Never presses Ready."""

    def _wait_before_ready(self):
        return 10**6


class Blinker(Cheat):
    """Comes back from a real fault, and then stays away for 20 s at a time."""

    watched_for = 36

    def trick_time(self):
        return self.world.faults[0].ends + self.rng.uniform(0.5, 4)

    def trick(self):
        self.close_page(self.rng.choice([1000, 1001, 1006]))
        self.time.after(20, self._look_in)

    def _look_in(self):
        self.open_game(self.match_id)
        self.time.after(1, self.close_page, 1006)


class Squatter(Cheat):
    """Keeps 15 sockets taking their own seat, each with 190 presses of Ready."""

    watched_for = 8

    def trick(self):
        self.close_page()
        self._stops_at = self.time.now + 4
        for _ in range(15):
            self._squat()

    def received(self, wire, text):
        if text is None:
            wire.send("\n".join(['{"type":"ready"}'] * 190))

    def closed(self, wire, code):
        self.time.after(0.5, self._squat)

    def _squat(self):
        if self.time.now < self._stops_at:
            wire = Wire(self.world, self, {"match_id": self.match_id})
            self.time.at(self._stops_at, wire.close, 1006)


class Hopper(Cheat):
    """Stops playing, and takes the seat on one process after another as the deadline comes."""

    watched_for = 20

    def trick(self):
        self._act = self._plan_move = lambda: None
        self._plan += 1
        appeared = self._appeared or self.time.now
        for hop in range(12):
            self.time.at(appeared + 15.5 + hop * 0.3, self._hop)

    def _hop(self):
        before, self.link = self.link, None
        self.open_game(self.match_id)
        self.time.after(0.5, before.close, 1006)


class Flooder:
    """A visitor who watches a game, and sends 190 pings at once."""

    latency = 0.02

    def __init__(self, world, number, match_id, sends_at):
        self.name, self.lines = f"visitor {number}", [world.proxy]
        wire = Wire(world, self, {"match_id": match_id})
        world.time.at(sends_at, wire.send, "\n".join(['{"type":"ping","id":0}'] * 190))
        world.time.at(sends_at + 3, wire.close, 1000)

    def received(self, wire, text):
        pass

    def closed(self, wire, code):
        pass
