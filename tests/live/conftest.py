from contextlib import ExitStack

import pytest

from tests.support import sockets
from tests.support.matches import new_match, start


@pytest.fixture
def clock(clock):
    """Frozen: nothing falls due in these tests until they say so."""
    clock.freeze()
    return clock


@pytest.fixture
def closing():
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def sit(site, closing):
    return lambda match, seat: closing(sockets.sit(site, match, seat))


@pytest.fixture
def watch(site, closing):
    return lambda match: closing(sockets.watch(site, match))


@pytest.fixture
def match(site, clock):
    """A game at time 0. Its pieces begin S, O, I."""
    return start(new_match(seed=sockets.SEED))
