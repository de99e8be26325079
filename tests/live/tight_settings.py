"""A site behind one proxy, with limits that a test can reach."""

from tests.settings import *  # noqa: F403
from tests.settings import BLOCKFALL

BLOCKFALL.update(
    PROXY_COUNT=1,
    SOCKETS_A_MEMBER=2,
    SOCKETS_AN_ADDRESS=6,
    WATCHERS_A_GAME=3,
    BYTES_A_SOCKET=150_000,
    MESSAGES_A_SECOND=40,
)
