"""A real socket of an arena or a set."""

import json
import time

from websockets.sync.client import connect

from tests.support.sockets import TIMEOUT


class FeedSocket:
    """It says that its player is ready, and pings while it is being read, as a page does."""

    def __init__(self, server, path, cookie=None):
        self._opening = connect(
            f"{server.ws_url}/ws{path}",
            origin=server.url,
            additional_headers={"Cookie": cookie} if cookie else {},
            open_timeout=TIMEOUT,
            close_timeout=1,
            max_queue=None,
            proxy=None,
        )

    def __enter__(self):
        self.connection = self._opening.__enter__()
        self.send("here", here=True)
        return self

    def __exit__(self, *exception):
        self._opening.__exit__(None, None, None)

    def send(self, kind, **fields):
        self.connection.send(json.dumps({"type": kind, **fields}))

    def expect(self, kind, where=lambda message: True, timeout=TIMEOUT):
        deadline, ping_at = time.monotonic() + timeout, 0
        while time.monotonic() < deadline:
            if time.monotonic() >= ping_at:
                ping_at = time.monotonic() + 1
                self.send("ping", id=0)
            try:
                message = json.loads(self.connection.recv(1))
            except TimeoutError:
                continue
            if message["type"] == kind and where(message):
                return message
        raise TimeoutError(f"No such {kind} came")
