"""Holds uvicorn to the limits of `web`."""

import asyncio
import random
import socket
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

import h11
import uvloop
from uvicorn import Config, Server
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from blockfall.serving import accepting, tabs, web
from blockfall.serving.admission import Application, Message, Receive, Send
from blockfall.serving.backlog import Intake


def run(application: Application, host: str, port: int, on_ready: Callable[[], None]) -> None:
    async def serve_one(scope: Message, receive: Receive, send: Send) -> None:
        with suppress(asyncio.CancelledError):  # uvicorn would log each as an error.
            if scope["type"] == "websocket" and tabs.is_tab(scope["path"]):
                turn = asyncio.Event()
                tabs.let_in(turn.set)
                await turn.wait()
            await application(scope, receive, send)

    config = Config(
        serve_one,
        http=_Connection,
        ws=_Socket,
        ws_max_size=web.message_cap(),
        ws_ping_interval=web.PING_EVERY_SECONDS,
        ws_ping_timeout=web.PING_TIMEOUT_SECONDS,
        ws_per_message_deflate=False,
        timeout_keep_alive=web.IDLE_SECONDS,
        lifespan="off",
        proxy_headers=False,  # `PROXY_COUNT` says whom to believe.
        reset_contextvars=True,
        log_config=None,
        log_level="error",
        access_log=False,
    )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=web.LISTEN_QUEUE)
    listener.setblocking(False)
    on_ready()
    # `asyncio.run` would end by cancelling the rooms, which store their last poses at exit.
    uvloop.new_event_loop().run_until_complete(_Server(config, listener).serve(sockets=[]))


class _Server(Server):
    """Accepts its own connections, since uvloop would do so until no file is left."""

    def __init__(self, config: Config, listener: socket.socket) -> None:
        super().__init__(config)
        self._listener = listener

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._accepting = asyncio.create_task(self._keep_accepting())

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.should_exit = True  # uvicorn's own dies of the signal, and so skips `atexit`.

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        web.limit_shutdown()
        # A socket that is cancelled knows that its player has not left. uvicorn would disconnect.
        tasks = [self._accepting, *self.server_state.tasks]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        self._listener.close()

    async def _keep_accepting(self) -> None:
        loop, state = asyncio.get_running_loop(), self.server_state
        while True:
            waiting = asyncio.Event()
            loop.add_reader(self._listener, waiting.set)
            try:
                await waiting.wait()
            finally:
                loop.remove_reader(self._listener)
            peers = []
            with suppress(OSError):
                for _ in range(accepting.room_beside(len(state.connections))):
                    peers.append(self._listener.accept()[0])
            await asyncio.gather(
                *(
                    loop.connect_accepted_socket(lambda: _Connection(self.config, state, {}), peer)
                    for peer in peers
                ),
                return_exceptions=True,
            )
            if not peers:
                await asyncio.sleep(accepting.PAUSE_SECONDS)


class _Connection(H11Protocol):
    """h11 limits the size of headers, which httptools does not.

    uvicorn times only the wait between two requests, and reads a refused body to its end.
    """

    _discarded = 0

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._expect_more()

    def data_received(self, data: bytes) -> None:
        if self.conn.our_state is h11.DONE and self.conn.their_state is h11.SEND_BODY:
            self._discarded += len(data)
            if self._discarded > web.DISCARD_BYTES:
                self.flow.pause_reading()
                self.loop.call_later(web.LINGER_SECONDS, self.transport.abort)
        super().data_received(data)
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY) and self in self.connections:
            self._expect_more()

    def _expect_more(self) -> None:
        self._unset_keepalive_if_required()
        self.timeout_keep_alive_task = self.loop.call_later(web.IDLE_SECONDS, self.transport.close)


class _Socket(WebSocketsSansIOProtocol):
    _intake: Intake | None = None

    def data_received(self, data: bytes) -> None:
        (self._intake.feed if self._intake else super().data_received)(data)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._intake:
            self._intake.end()
            self._intake = None
        super().connection_lost(exc)

    def start_keepalive(self) -> None:
        self._intake = Intake(
            super().data_received,
            is_closing=lambda: self.close_sent,
            hang_up=self.transport.abort,
            extensions=self.scope["extensions"],
        )
        self.close_timeout = web.CLOSE_TIMEOUT_SECONDS
        if tabs.is_tab(self.scope["path"]):
            # Spread out, or a crowd that came at once would be pinged at once ever after.
            self.ping_interval = web.PING_TAB_EVERY_SECONDS * random.uniform(0.8, 1)
        super().start_keepalive()

    def send_receive_event_to_app(self) -> None:
        """uvicorn stops reading after each message, at a cost. It need only behind a backlog."""
        keeps_up = not self.read_paused and self.queue.empty()
        self.read_paused |= keeps_up
        super().send_receive_event_to_app()
        self.read_paused &= not keeps_up
