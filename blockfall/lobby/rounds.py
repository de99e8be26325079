"""A process's lobby: one round of reading and pairing, whose findings go to all its pages."""

import asyncio
import logging
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from contextvars import Context
from typing import NamedTuple, Protocol

from django.db import Error
from django.template.loader import render_to_string
from django.urls import set_script_prefix
from django.utils import translation

from blockfall import bus, clock
from blockfall.live.database import query
from blockfall.lobby import offers
from blockfall.lobby.lists import PARTS, read_lists
from blockfall.lobby.upkeep import tend
from blockfall.models import Offer, Player
from blockfall.protocol.lobby import Board, State

logger = logging.getLogger(__name__)

# A notice brings a round forward. Without any, these alone keep everything right.
ROUND_SECONDS = 1
LISTS_SECONDS = 3
# However many notices come, these lie between two rounds, and two renderings of the lists.
REST_SECONDS = 0.2
LISTS_REST_SECONDS = 0.7


class Edition(NamedTuple):
    """All that the lists' HTML depends on, besides the data."""

    language: str
    script_prefix: str


class Page(Protocol):
    token: str
    player: Player | None
    edition: Edition
    is_watching: bool
    # Goes up by one when an action begins and again when it ends: odd means one is under way.
    actions: int

    @property
    def is_there(self) -> bool: ...

    def show_state(self, state: State, found: int | None) -> None: ...

    def show_lists(self, lists: dict[str, str]) -> None: ...


class Lobby:
    def __init__(self) -> None:
        self.pages: dict[str, Page] = {}
        self._entered_at: dict[str, int] = {}
        self._due = asyncio.Event()
        self._lists: dict[Edition, dict[str, str]] = {}
        self._lists_read_at = 0.0
        self._has_news = False
        self._rounds: asyncio.Task[None] | None = None

    def enter(self, page: Page) -> None:
        self.pages[page.token], self._entered_at[page.token] = page, clock.now_ms()
        if self._rounds is None:
            self._rounds = asyncio.create_task(self._keep_tending(), context=Context())
            for topic in (bus.MATCHES, offers.TOPIC):
                bus.subscribe(topic, self._take_notice)
        self.hurry()

    def leave(self, page: Page) -> None:
        del self.pages[page.token], self._entered_at[page.token]
        if self._rounds and not self.pages:
            self._rounds.cancel()
            self._rounds, self._lists = None, {}
            for topic in (bus.MATCHES, offers.TOPIC):
                bus.unsubscribe(topic, self._take_notice)

    def hurry(self) -> None:
        self._due.set()

    def _take_notice(self, notice: bus.Notice) -> None:
        self._has_news = True
        self.hurry()

    async def _keep_tending(self) -> None:
        self._due = asyncio.Event()
        while True:
            self._due.clear()
            try:
                await self._round()
            except Error as error:
                logger.warning("The lobby cannot reach the database: %s", error)
            except Exception:
                logger.exception("A round of the lobby failed")
            await asyncio.sleep(REST_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(ROUND_SECONDS - REST_SECONDS):
                    await self._due.wait()

    async def _round(self) -> None:
        pages = list(self.pages.values())
        age = time.monotonic() - self._lists_read_at
        are_lists_due = age >= (LISTS_REST_SECONDS if self._has_news else LISTS_SECONDS)
        if are_lists_due:
            self._has_news, self._lists_read_at = False, time.monotonic()
        members = [(page, page.player.pk, page.actions) for page in pages if page.player]
        there = {page.token: player_id for page, player_id, _ in members if page.is_there}
        survey = await query(tend, there.keys(), set(there.values()))
        for page, player_id, actions in members:
            # What was read while a page acted may be out of date. Another round follows.
            if page.actions == actions and actions % 2 == 0 and page.token in self.pages:
                state = survey.state_for(player_id, page.token)
                found = survey.found_for(player_id, page.token)
                unasked = survey.unasked_for(player_id, since=self._entered_at[page.token])
                page.show_state(state, found or unasked)

        watchers = [page for page in pages if page.is_watching]
        editions = {page.edition for page in watchers}
        if are_lists_due or editions - self._lists.keys():
            self._lists = await query(render_lists, survey.seeks, editions) if editions else {}
        for page in watchers:
            page.show_lists(self._lists[page.edition])


def render_lists(
    seeks: Sequence[Offer], editions: Collection[Edition]
) -> dict[Edition, dict[str, str]]:
    context, rendered = read_lists(seeks), {}
    for edition in editions:
        set_script_prefix(edition.script_prefix)
        with translation.override(edition.language):
            rendered[edition] = {
                part: Board(part, _render(part, context)).encode() for part in PARTS
            }
    return rendered


def _render(part: str, context: dict[str, object]) -> str:
    return " ".join(render_to_string(f"blockfall/lobby/{part}.html", context).split())


lobby = Lobby()
