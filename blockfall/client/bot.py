"""Waits in the lobby, accepts each challenge, and plays it."""

import asyncio
import logging

from blockfall.client import seat
from blockfall.client.site import Link, Message, RefusedError, Site
from blockfall.engine.bots.strengths import Strength

logger = logging.getLogger(__name__)


class Bot:
    def __init__(self, site: Site, token: str, strength: Strength) -> None:
        self._site = site
        self._token = token
        self._strength = strength
        self._games = asyncio.TaskGroup()
        self._latest_match: int | None = None

    async def run(self) -> None:
        """Ends only by raising `RefusedError`. A game goes on while the lobby's socket is down."""
        try:
            async with self._games:
                await self._site.attend("lobby/", self._token, self._converse)
                raise RefusedError("Too many other programs are using this account.")
        except* RefusedError as refusals:
            raise refusals.exceptions[0] from None

    async def _converse(self, link: Link) -> None:
        accepted: set[int] = set()
        while True:
            message = await link.receive()
            if message["type"] == "hello":
                logger.info("%s is waiting for challenges", message["name"])
            elif message["type"] == "error":
                logger.warning("The lobby said: %s", message["detail"])
            elif message["type"] == "state":
                await self._take_state(link, message, accepted)

    async def _take_state(self, link: Link, state: Message, accepted: set[int]) -> None:
        if state["match"] not in (None, self._latest_match):
            self._latest_match = state["match"]
            self._games.create_task(self._play(state["match"]))
        offers = [challenge["id"] for challenge in state["challenges"]]
        accepted.intersection_update(offers)
        if offers:
            # One that outlasts its acceptance cannot be played, and must not block the rest.
            await link.send("decline" if offers[0] in accepted else "accept", offer=offers[0])
            accepted.add(offers[0])

    async def _play(self, match_id: int) -> None:
        logger.info("Playing match %d", match_id)
        state = await seat.play(self._site, match_id, self._token, self._strength)
        if state is None:
            logger.warning("Match %d: another socket took the seat", match_id)
            return
        result = {state["you"]: "won", None: "no winner"}.get(state["end"]["winner"], "lost")
        logger.info("Match %d: %s (%s)", match_id, result, state["end"]["reason"])
