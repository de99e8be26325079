import asyncio
import json
import re

import pytest
from websockets.asyncio.server import serve

from blockfall.client import seat
from blockfall.client.site import Site
from blockfall.engine.bots.strengths import STRENGTHS
from blockfall.protocol.closing import CloseCode
from tests.support.sockets import TIMEOUT


def run_against(handler, client):
    async def both():
        async with serve(handler, "127.0.0.1", 0) as server, asyncio.timeout(TIMEOUT):
            return await client(Site([f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/ws/"]))

    return asyncio.run(both())


def play(site):
    return seat.play(site, 7, "token", STRENGTHS["easy"])


@pytest.mark.parametrize("code", [1000, 1001, CloseCode.CONNECT_AGAIN])
def test_a_program_outlasts_an_orderly_close(code):
    """daphne closes every socket with 1000 after a day."""
    codes = [code, CloseCode.TAKEN_OVER]
    final = run_against(
        lambda socket: socket.close(codes.pop(0)),
        lambda site: site.attend("lobby/", "token", lambda link: link.receive()),
    )
    assert final == CloseCode.TAKEN_OVER


def test_a_program_counts_its_attempts_and_pings_on_each():
    codes, heard = [CloseCode.CONNECT_AGAIN, CloseCode.TAKEN_OVER], []

    async def handler(socket):
        heard.append((socket.request.path, json.loads(await socket.recv())["type"]))
        await socket.close(codes.pop(0))

    run_against(handler, play)
    [page] = re.findall(r"page=([0-9a-f]{8})&", heard[0][0])
    assert heard == [(f"/ws/games/7/?page={page}&attempt={n}", "ping") for n in (1, 2)]


def test_a_program_pings_once_more_after_an_attack(monkeypatch):
    monkeypatch.setattr("blockfall.client.site.PING_SECONDS", 10 * TIMEOUT)
    heard = []

    async def handler(socket):
        await socket.recv()
        await socket.send(json.dumps({"type": "event", "event": {"seat": 1}, "batch": {"n": 0}}))
        heard.append(json.loads(await socket.recv())["type"])
        await socket.close(CloseCode.TAKEN_OVER)

    run_against(handler, play)
    assert heard == ["ping"]
