import asyncio
from contextlib import suppress
from datetime import datetime

from django.db import Error
from django.utils import translation
from django.utils.translation import gettext as _

from blockfall import bus, clock
from blockfall.conf import config
from blockfall.lobby import actions, offers
from blockfall.lobby.confirmations import TIME_TO_ANSWER
from blockfall.lobby.rounds import lobby
from blockfall.matches import eligibility, gate, page_access
from blockfall.matches.terms import Terms
from blockfall.models import Appointment, Match, Player
from blockfall.protocol import lobby as messages
from blockfall.protocol.closing import CloseCode
from blockfall.protocol.requests import MalformedError, Ping
from blockfall.sockets import asking, presence
from blockfall.sockets.consumer import BaseConsumer
from blockfall.sockets.locale import Locale
from blockfall.sockets.pools import OFFERS


class LobbyConsumer(BaseConsumer):
    """One page's, or one bot's, line to the lobby. See docs/protocol.md#the-lobby-socket."""

    is_watching = False
    is_lasting = False
    actions = 0

    async def opened(self) -> None:
        self.locale = Locale.of_socket(self.scope, self.parameters)
        self.is_lasting = self.parameters.get("lasting") == "1"
        self.opened_at = self._heard_at = clock.now_ms()
        self._pending: messages.Pending | None = None
        self._asked_at: datetime | None = None
        self._turn = asyncio.Lock()
        self._state: messages.State | None = None
        self._lists: dict[str, str] = {}
        self._found: int | None = None
        player = self.player
        hello = (
            messages.Hello(player.name, player.controls) if player else messages.Hello(None, None)
        )
        self.deliver(hello.encode())
        self._make_room()
        lobby.add(self)
        self.cleanup.callback(lobby.remove, self)
        self.cleanup.callback(lobby.followers.remove, self)

    async def closed(self) -> None:
        if self.player and self.actions:
            with suppress(Error):  # Then the lease ends it.
                await OFFERS.run(actions.leave, self.player, self.token, lasting=self.is_lasting)

    @property
    def is_there(self) -> bool:
        return not self.is_shut and presence.is_responsive(self._heard_at)

    @property
    def ignores_question(self) -> bool:
        """It has had a fair part of the time to answer."""
        asked_at = self._asked_at
        return asked_at is not None and clock.now() - asked_at >= TIME_TO_ANSWER / 2

    async def heard(self, text: str | None) -> None:
        if not self.is_there and self._state and (self._state.challenges or self._state.offer):
            lobby.wake()  # An idle page has woken up for these.
        self._heard_at = clock.now_ms()
        try:
            request = messages.decode(text)
        except MalformedError as error:
            self.deliver(messages.Error("malformed", str(error), None).encode())
            return
        if isinstance(request, Ping):
            self.deliver(messages.Pong(request.id).encode())
        elif isinstance(request, messages.Watch):
            self.is_watching |= request == messages.Watch()
            lobby.followers.add(self, request)
            lobby.wake()
        else:
            await self.while_listening(self._answer_in_turn(request))

    def answers_early(self, text: str) -> bool:
        with suppress(MalformedError):
            if isinstance(request := messages.decode(text), Ping):
                self._heard_at = clock.now_ms()
                self.deliver(messages.Pong(request.id).encode())
                return True
        return False

    def noticed(self, notice: bus.Notice) -> None:
        if notice["kind"] == "said":
            self.deliver(messages.Said(**notice["said"]).encode())
        if notice["kind"] == "offer_logged_out" and self.is_lasting:
            with translation.override(self.locale.language):
                words = _("Your offer has ended, since the device that made it was logged out.")
            self.deliver(messages.Error("gone", words, None).encode())
        if notice["kind"] != "refused" or not self.player:
            return
        if notice["socket"] == self.token or (self.is_lasting and notice.get("lasting")):
            terms = notice["terms"] | {"source": Match.Source(notice["terms"]["source"])}
            self.run_while_open(self._explain_refusal(self.player, Terms(**terms)))

    def show_state(self, state: messages.State, found: int | None) -> None:
        is_asked = state.pending and state.pending.asked
        self._asked_at = (self._asked_at or clock.now()) if is_asked else None
        if not self.is_lasting:
            self._follow_acceptance(state)
        if self._state and self._state.offer and not state.offer and not state.match:
            self.run_while_open(self._explain_ending(self._state.offer))
        if state != self._state:
            self._state = state
            self.deliver(state.encode())
        if found:
            self._show_found(found)

    def show_lists(self, lists: dict[str, str]) -> bool:
        news = [message for part, message in lists.items() if message != self._lists.get(part)]
        for message in news:
            self.deliver(message)
        self._lists = lists
        return bool(news)

    def _follow_acceptance(self, state: messages.State) -> None:
        """A client that cannot be asked means its `accept` for as long as it speaks."""
        before, self._pending = self._pending, state.pending
        if state.match:
            return
        if state.pending and state.pending.asked and self.is_there:
            self.run_while_open(self._answer_in_turn(messages.Answer(state.pending.id, play=True)))
        elif before and not state.pending:
            with translation.override(self.locale.language):
                self.deliver(messages.Error("gone", str(offers.gone()), "accept").encode())

    async def _answer_in_turn(self, request: messages.Action) -> None:
        async with self._turn:
            with translation.override(self.locale.language):
                await self._answer(request)

    async def _answer(self, request: messages.Action) -> None:
        if self.player is None:
            self._refuse(request, "not_a_member", _("Log in to play."))
            return
        self.actions += 1
        try:
            if not await self.confirm_access(OFFERS) or self.is_shut:
                return
            suspension = await _suspension_of(self.player)
            outcome = await self._carry_out(self.player, request)
        except offers.RefusedError as refusal:
            error = messages.Error(
                refusal.code, str(refusal), request.kind, suspension, refusal.link
            )
            self.deliver(error.encode())
        except Error:
            self._refuse(request, "try_again", _("The site is in trouble. Try again in a moment."))
        else:
            if isinstance(outcome, Appointment):
                name = outcome.other_than(self.player.pk).name
                self.deliver(messages.Kept(outcome.pk, name).encode())
            elif outcome:
                self._show_found(outcome.pk)
        finally:
            self.actions += 1
            if isinstance(request, messages.Answer):
                self._asked_at = None
            self._state = None  # Every action is answered with the state.
            lobby.wake()

    async def _carry_out(self, player: Player, request: messages.Action) -> offers.Outcome:
        page_access.socket_acts(player.pk, self.token)
        outcome = await OFFERS.run(self._begin, player, request)
        if not isinstance(outcome, gate.Plan):
            return outcome
        refusals = await asking.refusals(outcome.players, outcome.terms)
        return None if self._is_void(request) else await OFFERS.run(outcome.carry_out, refusals)

    def _begin(self, player: Player, request: messages.Action) -> offers.Action | offers.Outcome:
        """Gives a plan only if the site's gate must be asked first."""
        if self._is_void(request):
            return None
        plan = actions.begin(player, self.token, request, lasting=self.is_lasting)
        return plan.run() if plan and not gate.subjects(plan.players) else plan

    def _is_void(self, request: messages.Action) -> bool:
        """In a crowd, a page may close while its yes waits in a queue."""
        return self.is_shut and isinstance(request, messages.Answer) and request.play

    async def _explain_refusal(self, player: Player, terms: Terms) -> None:
        """Asks again, since the first answer was in somebody else's language."""
        with translation.override(self.locale.language), suppress(Error):
            for refusal in map(offers.cannot_play, await asking.refusals([player], terms)):
                error = messages.Error(refusal.code, str(refusal), None, link=refusal.link)
                self.deliver(error.encode())

    async def _explain_ending(self, offer: messages.OwnOffer) -> None:
        """Of an offer that this page has not withdrawn, if a sanction has."""
        with translation.override(self.locale.language), suppress(Error):
            if not await self.confirm_access(OFFERS) or not self.player:
                return
            if reason := eligibility.why_barred(self.player, Terms(rated=offer.rated)):
                suspension = await _suspension_of(self.player)
                self.deliver(messages.Error("cannot_play", reason, None, suspension).encode())

    def _refuse(self, request: messages.Action, code: str, detail: str) -> None:
        self.deliver(messages.Error(code, detail, request.kind).encode())

    def _show_found(self, match_id: int) -> None:
        if match_id != self._found:
            self._found = match_id
            self.deliver(messages.Found(match_id).encode())

    def _make_room(self) -> None:
        """Idle tabs must not use up the sockets that a member needs for a game."""
        if self.player is None:
            return
        tabs = [page for page in lobby.pages if page.player == self.player]
        idle = [page for page in tabs if isinstance(page, LobbyConsumer) and page._is_idle]
        if idle and len(idle) >= config().SOCKETS_A_MEMBER // 2:
            idle[0].shut(CloseCode.TAKEN_OVER)

    @property
    def _is_idle(self) -> bool:
        offer = self._state.offer if self._state else None
        return not self.is_shut and not (offer and offer.here)


async def _suspension_of(player: Player) -> messages.Suspension | None:
    if not (player.is_suspended and player.suspended_until):
        return None
    reason = await OFFERS.run(player.suspension_reason)
    return messages.Suspension(player.suspended_until.isoformat(), reason)
