import pytest

from tests.support.matches import new_player


@pytest.fixture
def ann():
    return new_player()


@pytest.fixture
def ben():
    return new_player()
