"""A TCP proxy on loopback that delays, stalls or cuts what passes through it."""

import socket
import time
from contextlib import suppress
from queue import SimpleQueue
from random import Random
from threading import Event, Lock, Thread

JITTER = 0.25


class DelayingProxy:
    """Each way takes half of `round_trip_ms`, give or take 25%, and keeps its order."""

    def __init__(self, target_port, round_trip_ms=0):
        self.round_trip_ms = round_trip_ms
        self.is_refusing = False
        self._target = ("127.0.0.1", target_port)
        self._random = Random(round_trip_ms)
        self._flowing = Event()
        self._flowing.set()
        self._sockets = []
        self._changing = Lock()  # So that a cut misses no connection that is being made.
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.ws_url = f"ws://127.0.0.1:{self.port}"

    def __enter__(self):
        Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception):
        _hang_up(self._listener)
        self.cut()
        self.resume()

    def stall(self):
        """Hold everything back, with the connections still open."""
        self._flowing.clear()

    def cut(self):
        """Break every connection, and refuse new ones."""
        with self._changing:
            self.is_refusing = True
            while self._sockets:
                _hang_up(self._sockets.pop())

    def resume(self):
        self.is_refusing = False
        self._flowing.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                with self._changing:
                    try:
                        self._pass_on(client)
                    except OSError:
                        _hang_up(client)

    def _pass_on(self, client):
        if self.is_refusing:
            raise ConnectionRefusedError
        server = socket.create_connection(self._target)
        self._sockets += [client, server]
        for source, sink in ((client, server), (server, client)):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            chunks = SimpleQueue()
            Thread(target=self._read, args=(source, chunks), daemon=True).start()
            Thread(target=self._write, args=(sink, chunks), daemon=True).start()

    def _read(self, source, chunks):
        with suppress(OSError):
            while chunk := source.recv(65536):
                one_way = self.round_trip_ms / 2000 * self._random.uniform(1 - JITTER, 1 + JITTER)
                chunks.put((time.monotonic() + one_way, chunk))
        chunks.put(None)

    def _write(self, sink, chunks):
        with suppress(OSError):
            for due, chunk in iter(chunks.get, None):
                time.sleep(max(0, due - time.monotonic()))
                self._flowing.wait()
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_WR)


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
