import pytest

from tests.support.delaying_proxy import DelayingProxy
from tests.support.game_page import GamePage


@pytest.fixture
def proxy(site):
    with DelayingProxy(site.server.port) as opened:
        yield opened


@pytest.fixture
def join(visitors, proxy, clock):
    """Opens a seat's page through the proxy."""

    def join(game, seat=0, phase="playing"):
        return GamePage(visitors.open(proxy.url, game.users[seat]), game.match, seat).open(phase)

    return join
