"""Plays one seat of one match. A new socket starts from its `state`, so nothing else is kept."""

import asyncio
import logging
import time
from collections import deque
from random import Random
from typing import NamedTuple

from blockfall.client.site import Link, Message, RefusedError, Site
from blockfall.engine.bots.planning import plan
from blockfall.engine.bots.sight import Sight
from blockfall.engine.bots.strengths import Strength
from blockfall.protocol import VERSION
from blockfall.rules.pieces import Piece

logger = logging.getLogger(__name__)


SOONEST_SECONDS = 0.05
AFTER_ATTACK_SECONDS = 0.6  # Silence from both players after an attack looks like a break.


class _Errand(NamedTuple):
    at: float  # By `time.monotonic`.
    kind: str
    keys: Message


async def play(site: Site, match_id: int, token: str, strength: Strength) -> Message | None:
    """Gives the last `state`, or None if the seat was taken over or there was none to take."""
    player = _Player(strength)
    await site.attend(f"games/{match_id}/", token, player.converse)
    return player.last_state


class _Player:
    def __init__(self, strength: Strength) -> None:
        self.last_state: Message | None = None
        self._strength = strength
        self._chance = Random()
        self._errands: deque[_Errand] = deque()
        self._seat = 0
        self._received = 0

    async def converse(self, link: Link) -> None:
        self._errands.clear()
        while True:
            try:
                wait = self._errands[0].at - time.monotonic() if self._errands else None
                async with asyncio.timeout(wait):
                    message = await link.receive()
            except TimeoutError:
                _, kind, keys = self._errands.popleft()
                await link.send(
                    kind, **keys, **({"seen": self._received} if kind == "place" else {})
                )
                continue
            if message["type"] == "event":
                if message["batch"]:
                    link.ping_after([AFTER_ATTACK_SECONDS])
                self._take_event(message)
            elif message["type"] == "error":
                self._take_error(message)
            elif message["type"] == "state":
                if message["protocol"] != VERSION:
                    raise RefusedError(f"The site speaks protocol {message['protocol']}.")
                if message["you"] is None:
                    return
                if message["end"]:
                    self.last_state = message
                    return
                self._take_state(message)

    def _take_state(self, state: Message) -> None:
        self._errands.clear()
        self._seat = state["you"]
        player = state["players"][self._seat]
        self._received = player["received"]
        if not state["ready"][self._seat]:
            self._errands.append(_Errand(time.monotonic(), "ready", {}))
        elif state["starts_at"] is not None:
            appears_in = state["starts_at"] + player["appeared_at"] - state["now"]
            self._take_piece(player, state["next"], appears_in)

    def _take_event(self, news: Message) -> None:
        if news["event"]["seat"] == self._seat:
            self._take_piece(news["player"], news["next"], 0)
        elif news["batch"]:
            self._received += 1

    def _take_error(self, error: Message) -> None:
        logger.info("A %s was refused: %s", error["about"], error["detail"])
        # Whatever made a pose wrong has an answer of its own on the way.
        if error["about"] != "pose":
            self._take_state(error["state"])

    def _take_piece(self, player: Message, coming: list[Piece], appears_in_ms: int) -> None:
        self._errands.clear()
        if player["piece"] is None or player["out_at"] is not None:
            return
        now = time.monotonic()
        appears = now + appears_in_ms / 1000
        sight = Sight.of(player, coming)
        move = plan(sight, self._strength, self._chance)
        about: Message = {"n": sight.pieces, "stack": sight.stack.checksum}
        # The floor keeps a move that is refused again and again from becoming a flood.
        at = max(appears + move.at / 1000, now + SOONEST_SECONDS)
        if move.placement is None:
            self._errands.append(_Errand(at, "hold", about))
            return
        about["piece"] = sight.piece
        for t, pose in move.poses:
            if appears + t / 1000 > now:
                self._errands.append(_Errand(appears + t / 1000, "pose", about | pose._asdict()))
        placement = about | move.placement._asdict() | {"keys": move.keys}
        self._errands.append(_Errand(at, "place", placement))
