"""What every socket of the app has: a checked identity, limits, and an outbox."""

import asyncio
import logging
import secrets
from collections.abc import Coroutine, Hashable
from contextlib import ExitStack, suppress
from typing import Any

from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.core.exceptions import PermissionDenied, TooManyFieldsSent
from django.db import Error

from blockfall import bus, metrics
from blockfall.conf import config
from blockfall.matches import page_access
from blockfall.models import Player
from blockfall.protocol.closing import CloseCode
from blockfall.sockets import load, rechecking
from blockfall.sockets.handshake import Handshake
from blockfall.sockets.inbox import Event, Inbox
from blockfall.sockets.limits import MessageBudget, Places
from blockfall.sockets.pools import GAMES, TABS, QueryQueue
from blockfall.web import privacy

logger = logging.getLogger(__name__)

# daphne cuts a handshake at 5 s, and Firefox punishes a failed one. So we ask for a retry first.
HANDSHAKE_SECONDS = 4
SLOW_SECONDS = 1

_places = Places()


class BaseConsumer(AsyncWebsocketConsumer):
    """Subclasses fill in `opened`, `heard`, `noticed` and `closed`."""

    player: Player | None = None
    close_code: int | None = None
    send_wait_seconds = 0.0  # Before each message, for a socket that must let others go first.
    # Where this kind of socket waits to be identified.
    handshakes: QueryQueue = TABS

    def __init__(self) -> None:
        super().__init__()
        self.token = secrets.token_hex(8)
        self.cleanup = ExitStack()
        self._outbox: asyncio.Queue[str | CloseCode] = asyncio.Queue()
        self.budget = MessageBudget()
        self._recheck_on: QueryQueue | None = None
        self._rechecking: asyncio.Task[None] | None = None
        self._bytes_sent = 0
        self._is_shut = self._is_accepted = False

    async def opened(self) -> None:
        """The socket is accepted and within its limits; `player` is None for a visitor."""

    async def heard(self, text: str | None) -> None:
        """A message within the limits has come; None if it was binary."""

    def answers_early(self, text: str) -> bool:
        """A message has come behind slow work. True if it is answered, and need not wait."""
        return False

    async def closed(self) -> None:
        """The socket has gone and `cleanup` has run."""

    def noticed(self, notice: bus.Notice) -> None:
        """Something was published on the player's topic."""

    def spend_message(self) -> str | None:
        """Gives the name of the limit that it is past, if any."""
        return self.budget.spend_as_tab(self.player.pk if self.player else None, self._address)

    @property
    def is_shut(self) -> bool:
        return self._is_shut

    @property
    def session_key(self) -> str:
        return self._handshake.session_key

    def recheck(self, *, is_routine: bool) -> None:
        """Have it prove its access again, without waiting for that."""
        if is_routine and (self._recheck_on or (load.is_strained() and self.handshakes is TABS)):
            return  # A tab proves its access again before it acts.
        self._recheck_on = TABS if is_routine else GAMES
        if not self._rechecking or self._rechecking.done():
            self._rechecking = asyncio.create_task(self._prove_access())

    def deliver(self, text: str) -> None:
        """Send without waiting."""
        if self._is_shut:
            return
        self._outbox.put_nowait(text)
        self._bytes_sent += len(text)
        # daphne buffers without limit for a peer that never reads, and does not say when it does.
        if self._bytes_sent > config().BYTES_A_SOCKET:
            metrics.LIMITS_HIT.labels("BYTES_A_SOCKET").inc()
            self.shut(CloseCode.CONNECT_AGAIN)

    def shut(self, code: CloseCode) -> None:
        """Close after what is in the outbox. From now on nothing that it sends is heard."""
        if not self._is_shut:
            self._is_shut = True
            self._outbox.put_nowait(code)

    def shut_for_limit(self, limit: str) -> None:
        metrics.LIMITS_HIT.labels(limit).inc()
        # daphne drops a close frame's reason, so it goes in a message.
        self.deliver(f'{{"type":"limit","limit":"{limit}"}}')
        self.shut(CloseCode.OVER_LIMIT)

    def take_tab_place(self) -> bool:
        """For a socket that is not a player's. False if it was closed, for lack of open files."""
        self._take_place("OPEN_FILES", TABS, load.most_tabs())
        return not self._is_shut

    async def confirm_access(self, queue: QueryQueue = GAMES) -> bool:
        """Ask the database, and close if access is lost. For acts too weighty to trust a notice."""
        if self.player and (player := await queue.run(self._handshake.confirm, self.player)):
            self.player = player
            return True
        self.shut(CloseCode.SIGNED_OUT)
        return False

    async def while_listening(self, work: Coroutine[None, None, None]) -> None:
        """For work that may wait behind a crowd, which a page must not take for a dead socket."""
        task = asyncio.create_task(work)
        try:
            await asyncio.wait([task], timeout=SLOW_SECONDS)
            await self._inbox.look_ahead(task, self._takes_early)
            await task
        finally:
            task.cancel()

    def run_while_open(self, work: Coroutine[None, None, None]) -> None:
        self.cleanup.callback(asyncio.create_task(work).cancel)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Channels' own loop would give each socket a channel in Redis, and spend a task and a trip
        # to its one database thread on every message. The bus and `pools` stand in for those.
        self.scope, self.base_send = scope, send
        self._inbox = Inbox(receive)
        with self.cleanup, suppress(StopConsumer):
            self.cleanup.callback(self._inbox.close)
            while True:
                await self.dispatch(await self._inbox.next())
        await self.closed()

    async def dispatch(self, message: Any) -> None:
        match message["type"]:
            case "websocket.receive":
                await self.receive(message.get("text"), message.get("bytes"))
            case "websocket.connect":
                await self.connect()
            case "websocket.disconnect":
                self.close_code = message.get("code")
                raise StopConsumer

    async def connect(self) -> None:
        self._handshake = Handshake(self.scope)
        prefix = self._handshake.socket_prefix
        self.token = prefix + self.token[len(prefix) :]
        # Counted for each kind of socket, so that an address's tabs cannot keep its players out.
        self._address = self._handshake.address
        address = type(self).__name__, self._address
        self._take_place("SOCKETS_AN_ADDRESS", address, config().SOCKETS_AN_ADDRESS)
        if self.handshakes is TABS and not self._is_shut:
            self.take_tab_place()
        try:
            self.parameters = self._handshake.parameters
            if not self._is_shut:
                await self._identify()
        except (PermissionDenied, TooManyFieldsSent):
            if self._is_accepted:
                self.shut(CloseCode.SIGNED_OUT)
            else:
                self._is_shut = True
                await self.close()
            return
        except TimeoutError:
            metrics.LIMITS_HIT.labels("HANDSHAKE_SECONDS").inc()
            self.shut(CloseCode.CONNECT_AGAIN)
        except Error:
            # A refused handshake tells a program to give up, which an outage must not.
            self.shut(CloseCode.CONNECT_AGAIN)
        if self.player is None and privacy.is_members_only():
            self.shut(CloseCode.SIGNED_OUT)
        if self.player and self.player.kind != Player.Kind.COMPUTER:  # It has a cap of its own.
            self._take_place("SOCKETS_A_MEMBER", self.player.pk, config().SOCKETS_A_MEMBER)
        await self._accept_once()
        if not self._is_shut:
            await self._open()

    async def _identify(self) -> None:
        """A client that has left gives up its place in the queue, and takes no seat."""
        identifying = asyncio.create_task(self.handshakes.run(self._handshake.identify))

        async def wait_unless_gone() -> None:
            await self._inbox.look_ahead(identifying, self._takes_early)
            if self._is_shut:
                raise StopConsumer

        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(SLOW_SECONDS):
                    await wait_unless_gone()
            is_kept = self.handshakes is TABS and self._handshake.passes_unidentified()
            if is_kept and not identifying.done():
                await self._accept_once()  # Turned away, a crowd would only come again.
            async with asyncio.timeout(None if is_kept else HANDSHAKE_SECONDS - SLOW_SECONDS):
                await wait_unless_gone()
                self.player = await identifying
        finally:
            identifying.cancel()

    async def _accept_once(self) -> None:
        if not self._is_accepted:
            self._is_accepted = True
            await self.accept()
            self.cleanup.enter_context(metrics.SOCKETS.track_inprogress())
            self.run_while_open(self._keep_sending())

    def _takes_early(self, event: Event) -> bool:
        self._is_shut |= event["type"] == "websocket.disconnect"
        text = event.get("text") or ""
        is_fit = 0 < len(text) <= config().MESSAGE_BYTES and not self.spend_message()
        return is_fit and self.answers_early(text)

    async def _open(self) -> None:
        if self.player:
            topic = bus.player_topic(self.player.pk)
            bus.subscribe(topic, self._take_notice)
            self.cleanup.callback(bus.unsubscribe, topic, self._take_notice)
            if self.session_key:
                opened = page_access.socket_open(self.player.pk, self.token, self.scope)
                self.cleanup.enter_context(opened)
            rechecking.rechecker.add(self)
            self.cleanup.callback(rechecking.rechecker.remove, self)
            self.cleanup.callback(lambda: self._rechecking and self._rechecking.cancel())
        try:
            await self.opened()
        except Error as error:
            logger.warning("A socket cannot reach the database: %s", error)
            self.shut(CloseCode.CONNECT_AGAIN)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._is_shut:
            return
        if len(text_data.encode() if text_data else bytes_data or b"") > config().MESSAGE_BYTES:
            self.shut_for_limit("MESSAGE_BYTES")
        elif limit := self.spend_message():
            self.shut_for_limit(limit)
        else:
            await self.heard(text_data)

    def _take_place(self, limit: str, holder: Hashable, most: int) -> None:
        if _places.take(holder, most):
            self.cleanup.callback(_places.give_back, holder)
        else:
            self.shut_for_limit(limit)

    def _take_notice(self, notice: bus.Notice) -> None:
        if notice["kind"] == "recheck":
            self.recheck(is_routine=False)
        elif notice["kind"] != "signed_out":
            self.noticed(notice)
        elif notice["session"] == self._handshake.session_mark:
            self.shut(CloseCode.SIGNED_OUT)

    async def _keep_sending(self) -> None:
        # The peer may close at any moment, and servers differ in what a send then raises.
        with suppress(Exception):
            while isinstance(item := await self._outbox.get(), str):
                if self.send_wait_seconds:
                    await asyncio.sleep(self.send_wait_seconds)
                await self.base_send({"type": "websocket.send", "text": item, "bytes": None})
            await self.close(item.value)

    async def _prove_access(self) -> None:
        while queue := self._recheck_on:
            self._recheck_on = None
            with suppress(Error):  # An outage signs nobody out.
                await self.confirm_access(queue)
