"""A process's lobby: one round of reading and pairing, whose findings go to all its pages."""

import asyncio
import time
from collections.abc import Collection, Sequence
from functools import partial
from typing import Protocol

import msgspec

from blockfall import bus
from blockfall.appointments.agenda import Agenda
from blockfall.lobby import offers, upkeep
from blockfall.lobby.followers import Followers
from blockfall.lobby.lists import PARTS, read_lists
from blockfall.lobby.roster import RosterBoard
from blockfall.models import Offer, Player
from blockfall.protocol.lobby import State
from blockfall.sockets import load
from blockfall.sockets.locale import Locale
from blockfall.sockets.pools import ROUNDS
from blockfall.sockets.presence import Register
from blockfall.sockets.rounds import ROUND_SECONDS, Rounds

# The lists are read this often, and sooner after a notice or while they show a game.
LISTS_SECONDS = 3
LISTS_REST_SECONDS = 0.7
# The lists go to this many pages a second at most, and to so many in one round.
LISTS_A_SECOND = 100
LISTS_A_ROUND = 50
# Between two pages, so that no move waits behind them all.
LISTS_PAUSE_SECONDS = 0.002


class Client(Protocol):
    token: str
    player: Player | None
    locale: Locale
    opened_at: int
    is_watching: bool
    is_lasting: bool
    # Goes up by one when an action begins and again when it ends: odd means one is under way.
    actions: int

    @property
    def is_there(self) -> bool: ...

    @property
    def ignores_question(self) -> bool: ...

    def show_state(self, state: State, found: int | None) -> None: ...

    def show_lists(self, lists: dict[str, str]) -> bool:
        """Whether any of them was news to it."""


class Lobby(Rounds[Client]):
    queue = ROUNDS
    # An offer's lease outlasts the longest rest.
    rest_factor, longest_rest_seconds = 1, 2

    def __init__(self) -> None:
        super().__init__(offers.TOPIC, bus.MATCHES)
        self.followers = Followers()
        self._sent_at: dict[Client, float] = {}  # When the lists that each page has were read.
        self._lists: dict[Locale, dict[str, str]] = {}
        self._lists_read_at = 0.0
        self._has_news = self._is_game_on = False
        self._register = Register()
        self._roster: RosterBoard | None = None

    def remove(self, page: Client) -> None:
        self._sent_at.pop(page, None)
        super().remove(page)

    def noticed(self, notice: bus.Notice) -> None:
        self._has_news = True
        self.wake()

    async def round(self) -> float:
        if self.pages:
            await self._serve(list(self.pages))
        else:
            self._lists, self._roster = {}, None
            await self._update_register()
        return ROUND_SECONDS

    async def _update_register(self) -> None:
        here = {page.player.pk for page in self.pages if page.player}
        if self._register.is_due(here):
            await ROUNDS.run(self._register.write, here)

    async def _serve(self, pages: list[Client]) -> None:
        age = time.monotonic() - self._lists_read_at
        rest = LISTS_REST_SECONDS if self._has_news or self._is_game_on else LISTS_SECONDS
        are_lists_due = age >= max(rest, sum(page.is_watching for page in pages) / LISTS_A_SECOND)
        roster = None if self._has_news else self._roster
        if are_lists_due:
            self._has_news, self._lists_read_at = False, time.monotonic()
        members = [(page, page.player.pk, page.actions) for page in pages if page.player]
        there = {page.token: player_id for page, player_id, _ in members if page.is_there}
        lasting = {pk for page, pk, _ in members if page.is_lasting and page.token in there}
        survey = await ROUNDS.run(
            upkeep.run_round,
            there.keys(),
            set(there.values()),
            lasting,
            is_excused=partial(_is_excused, pages),
            is_strained=load.is_strained(),
            run=self.run_plan,
        )
        self._is_game_on = bool(survey.calls)  # The lists show its stacks.
        keepers = {pk for page, pk, _ in members if page.is_lasting}
        await self._update_register()
        agenda = await ROUNDS.run(Agenda, keepers) if keepers else None
        for page, player_id, actions in members:
            # What was read while a page acted may be out of date. Another round follows.
            if page.actions == actions and actions % 2 == 0 and page in self.pages:
                state = survey.state_for(player_id, page.token, lasting=page.is_lasting)
                if agenda and page.is_lasting:
                    state = _with_cards(state, agenda, player_id)
                found = survey.found_for(player_id, page.token)
                unasked = survey.unasked_for(player_id, page.opened_at, lasting=page.is_lasting)
                page.show_state(state, found or unasked)

        await self.followers.tell(survey)

        watchers = [page for page in pages if page.is_watching]
        locales = {page.locale for page in watchers}
        if are_lists_due or locales - self._lists.keys():
            lists = await ROUNDS.run(render_lists, survey.seeks, locales) if locales else {}
            self._roster = await ROUNDS.run(RosterBoard, survey, lists, roster) if lists else None
            self._lists = lists
        await self._send_lists(watchers)

    async def _send_lists(self, watchers: Sequence[Client]) -> None:
        """To a few pages in each round, those first that have waited longest."""
        behind = [page for page in watchers if self._sent_at.get(page, -1) < self._lists_read_at]
        behind.sort(key=lambda page: self._sent_at.get(page, -1))
        sent = 0
        for page in behind:
            if sent == LISTS_A_ROUND:
                self.wake()
                return
            if self._roster and page in self.pages:
                viewer_id = page.player.pk if page.player else None
                self._sent_at[page] = self._lists_read_at
                if page.show_lists(self._roster.lists_for(page.locale, viewer_id)):
                    sent += 1
                    await asyncio.sleep(LISTS_PAUSE_SECONDS)


def _is_excused(pages: Sequence[Client], player_id: int) -> bool:
    """Whether this process has been slow to ask the member, or may have their answer waiting."""
    own = [page for page in pages if page.player and page.player.pk == player_id]
    is_acting = any(page.actions % 2 for page in own)
    return is_acting or not any(page.is_there and page.ignores_question for page in own)


def _with_cards(state: State, agenda: Agenda, player_id: int) -> State:
    """A live offer between two players takes the place of the card that would lead to it."""
    meetings, arenas = agenda.meetings.get(player_id, []), agenda.arenas.get(player_id, [])
    if not (meetings or arenas) or (state.match and not state.computer):
        return state
    live = [each.name for each in (*state.challenges, state.pending) if each]
    live += [state.offer.opponent] if state.offer and state.offer.opponent else []
    shown = [each for each in meetings if each.name not in live]
    return msgspec.structs.replace(state, meetings=shown, arenas=arenas)


def render_lists(
    seeks: Sequence[Offer], locales: Collection[Locale]
) -> dict[Locale, dict[str, str]]:
    context = read_lists(seeks)
    return {
        locale: {
            part: locale.board(part, f"blockfall/lobby/{part}.html", context) for part in PARTS
        }
        for locale in locales
    }


lobby = Lobby()
