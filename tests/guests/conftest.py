import pytest

from blockfall.computer import seating
from tests.support.matches import new_player


@pytest.fixture
def ann(clock):
    clock.freeze()
    seating.beat()
    return new_player()
