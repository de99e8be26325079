"""A site that reads its sockets as if a crowd had used up every turn."""

from blockfall.serving import backlog
from tests.settings import *  # noqa: F403

backlog.BYTES_A_TURN = 0
backlog.backlog = backlog.Backlog()
