import asyncio

import pytest
from websockets.asyncio.server import serve

from blockfall.client.site import Site
from blockfall.protocol.closing import CloseCode


@pytest.mark.parametrize("code", [1000, 1001, CloseCode.CONNECT_AGAIN])
def test_a_program_outlasts_an_orderly_close(code):
    """daphne closes every socket with 1000 after a day."""
    codes = [code, CloseCode.TAKEN_OVER]

    async def attend():
        async with serve(lambda socket: socket.close(codes.pop(0)), "127.0.0.1", 0) as server:
            site = Site([f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/ws/"])
            return await site.attend("lobby/", "token", lambda link: link.receive())

    assert asyncio.run(attend()) == CloseCode.TAKEN_OVER
