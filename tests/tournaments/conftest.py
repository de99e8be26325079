import pytest


@pytest.fixture
def stopped(db, clock):
    clock.freeze()
    return clock
