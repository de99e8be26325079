"""The proxy, and each connection through it."""

import asyncio
from collections import deque
from functools import partial

from blockfall.live.consumer import GameConsumer
from blockfall.serving import web
from blockfall.serving.backlog import Intake
from blockfall.sets.consumer import SetConsumer

# Processor time for a message, either way, on a slow machine.
MESSAGE_SECONDS = 0.0002
CONSUMERS = {"match_id": GameConsumer, "subject_id": SetConsumer}


class Line:
    """Something that connections pass through: the proxy, a club's wifi or a player's own."""

    def __init__(self, time):
        self.wires = {}
        self.down_until = self.silent_until = 0.0
        self._time = time

    def go_down(self, seconds, code):
        self.down_until = max(self.down_until, self._time.now + seconds)
        for wire in list(self.wires):
            wire.drop(code)

    def go_silent(self, seconds):
        self.silent_until = max(self.silent_until, self._time.now + seconds)
        timeout = web.PING_TIMEOUT_SECONDS
        for wire in list(self.wires):
            notices_in = timeout + wire.world.rng.uniform(0, web.PING_EVERY_SECONDS)
            if notices_in < seconds:
                self._time.after(notices_in, wire.end_at_server, 1006)


class Wire:
    """One WebSocket. `page` has `lines`, `latency`, `name`, `received` and `closed`."""

    def __init__(self, world, page, route, query=""):
        self.world, self._page = world, page
        self._lines, self._time = page.lines, world.time
        self._up, self._down = deque(), deque()
        self._web = None
        self._is_open_at_page = self._is_open_at_server = True
        for line in self._lines:
            line.wires[self] = None
        self._pass(self._up, self._reach_server, route, query)

    def send(self, text):
        self._pass(self._up, self._on_server, self._feed, text.encode() + b"\n")

    def close(self, code):
        """By the page, which hears nothing more."""
        if self._is_open_at_page:
            self._is_open_at_page = False
            self._pass(self._up, self.end_at_server, code)

    def drop(self, code=1006):
        """What was on its way is lost."""
        self._up.clear()
        self.end_at_server(code)
        self._down.clear()
        self._pass(self._down, self._end_at_page, code)

    def end_at_server(self, code):
        if self._is_open_at_server:
            self._is_open_at_server = False
            for line in self._lines:
                del line.wires[self]
            if self._web:
                del self._web.wires[self]
                self._web.loop.call_soon(self._disconnect, code)
            self._pass(self._down, self._end_at_page, code)

    def _pass(self, way, action, *args):
        """In order, and not while a line is silent."""
        way.append((self._time.now + self._page.latency, action, args))
        self._time.after(self._page.latency, self._arrive, way)

    def _arrive(self, way):
        now = self._time.now
        if (until := max(line.silent_until for line in self._lines)) > now:
            self._time.at(until, self._arrive, way)
        elif way and way[0][0] <= now:
            _, action, args = way.popleft()
            action(*args)

    def _reach_server(self, route, query):
        [(key, number)] = route.items()
        is_down = any(line.down_until > self._time.now for line in self._lines)
        if is_down or not self._is_open_at_server or not (web := self.world.route(number)):
            return self.end_at_server(1006)
        self._web, web.wires[self] = web, None
        scope = {
            "type": "websocket",
            "path": "/",
            "query_string": query.encode(),
            "headers": [(b"authorization", f"Bearer {self._page.name}".encode())],
            "client": (self._page.name, 0),
            "url_route": {"kwargs": route},
        }
        return web.loop.call_soon(self._accept, CONSUMERS[key], scope)

    def _on_server(self, action, *args):
        if self._is_open_at_server:
            self._web.loop.call_soon(action, *args)

    def _accept(self, consumer, scope):
        self._inbox, self._partial, self._is_closing = asyncio.Queue(), b"", False
        self._intake = Intake(
            self._parse,
            is_closing=lambda: self._is_closing,
            hang_up=partial(self.end_at_server, 1006),
            extensions=scope.setdefault("extensions", {}),
        )
        self._inbox.put_nowait({"type": "websocket.connect"})
        self._web.loop.create_task(consumer()(scope, self._inbox.get, self._send_to_page))

    def _feed(self, data):
        self._intake.feed(data)

    def _parse(self, data):
        *messages, self._partial = (self._partial + data).split(b"\n")
        self._web.loop.spend(MESSAGE_SECONDS * len(messages))
        for message in messages:
            self._inbox.put_nowait({"type": "websocket.receive", "text": message.decode()})

    def _disconnect(self, code):
        self._intake.end()
        self._inbox.put_nowait({"type": "websocket.disconnect", "code": code})

    async def _send_to_page(self, event):
        if not self._is_open_at_server:
            return
        if event["type"] == "websocket.send":
            self._web.loop.spend(MESSAGE_SECONDS)
            self._pass(self._down, self._reach_page, event["text"])
        elif event["type"] == "websocket.accept":
            self._pass(self._down, self._reach_page, None)
        else:
            self._is_closing = True
            self._pass(self._down, self._end_at_page, event.get("code") or 1006)
            self._time.after(2 * self._page.latency, self.end_at_server, event.get("code"))

    def _reach_page(self, text):
        if self._is_open_at_page:
            self._page.received(self, text)

    def _end_at_page(self, code):
        if self._is_open_at_page:
            self._is_open_at_page = False
            self._page.closed(self, code)


class Link:
    """A page's socket, which pings and connects again as `net/link.js` does."""

    PING_SECONDS, DEAD_SECONDS = 2, 6
    RETRY_SECONDS = (0, 0.25, 0.5)

    def __init__(self, player, route, on_open, on_message):
        self.name, self.lines, self.latency = player.name, player.lines, player.latency
        self.wire, self.is_open = None, False
        self._world, self._route = player.world, route
        self._on_open, self._on_message = on_open, on_message
        self._query = f"page={self._world.rng.getrandbits(32):08x}"
        self._failures = self._attempts = self._timer = 0
        self._connect()

    def send(self, text):
        if self.is_open:
            self.wire.send(text)

    def close(self, code=1000):
        self._timer += 1
        if self.wire:
            self.wire.close(code)
        self.wire, self.is_open = None, False

    def received(self, wire, text):
        if text is None:
            self.is_open = True
            self._ping()
            self._on_open()
        elif text.startswith('{"type":"pong"'):
            if text.startswith('{"type":"pong","id":0'):  # Any other answers the page's own.
                self._failures = 0
                self._after(self.PING_SECONDS, self._ping)
        else:
            self._query = self._query.removesuffix("&again=1") + "&again=1"
            self._on_message(text)

    def closed(self, wire, code):
        self.close(1005)
        if code != 4000:
            wait = self.RETRY_SECONDS[min(self._failures, 2)] * self._world.rng.uniform(1, 1.25)
            self._failures += 1
            self._after(wait + 3 * (code == 4429), self._connect)

    def _connect(self):
        self._attempts += 1
        query = f"{self._query}&attempt={self._attempts}"
        self.wire = Wire(self._world, self, self._route, query)
        self._after(self.DEAD_SECONDS, self._give_up)

    def _ping(self):
        self.send('{"type":"ping","id":0}')
        self._after(self.DEAD_SECONDS, self._give_up)

    def _give_up(self):
        self.closed(self.wire, 1006)

    def _after(self, seconds, action):
        """It waits for one thing at a time."""
        self._timer = timer = self._timer + 1
        self._world.time.after(seconds, lambda: timer == self._timer and action())
