import asyncio
import re

from blockfall import bus
from blockfall.live.hub import NoSuchMatchError, RoomFullError, hub
from blockfall.live.room import Room
from blockfall.matches.seats import ATTEMPT_MARK
from blockfall.protocol import replies, requests
from blockfall.protocol.closing import CloseCode
from blockfall.sockets import load
from blockfall.sockets.consumer import BaseConsumer
from blockfall.sockets.pools import GAMES

# Each refusal carries the whole state, and a game can have hundreds of watchers.
MOST_REFUSALS_OF_A_WATCHER = 10
# daphne writes only when its loop comes round, so a crowd's copies would hold up the players'.
WATCHERS_WAIT_SECONDS = 0.002

NORMAL_CLOSURE = 1000

_PAGE = re.compile(r"[0-9a-f]{8}")
_ATTEMPT = re.compile(r"[0-9]{1,4}")


class GameConsumer(BaseConsumer):
    """A player's or a watcher's socket for one match. See docs/protocol.md."""

    handshakes = GAMES
    seat: int | None = None
    resumes = ""
    pings = False
    room: Room
    _refusals = 0

    async def opened(self) -> None:
        if _PAGE.fullmatch(page := self.parameters.get("page", "")):
            prefix = page
            if _ATTEMPT.fullmatch(attempt := self.parameters.get("attempt", "")):
                prefix += f"{ATTEMPT_MARK}{attempt:0>4}"
                self.pings = True
            self.token = prefix + self.token[len(prefix) :]
            self.resumes = page if self.parameters.get("again") else ""
        match_id = self.scope["url_route"]["kwargs"]["match_id"]
        player = None if self.parameters.get("watch") else self.player
        try:
            self.room = await hub().join(match_id, self, player.pk if player else None)
        except NoSuchMatchError:
            self.shut(CloseCode.NO_SUCH_MATCH)
        except RoomFullError:
            self.shut_for_limit("WATCHERS_A_GAME")
        else:
            self.cleanup.push(self._leave)
            if self.seat is None:
                self.send_wait_seconds = WATCHERS_WAIT_SECONDS
                self.take_tab_place()
            else:
                load.favour(self.scope)

    def spend_message(self) -> str | None:
        if self.seat is None:
            return super().spend_message()
        return self.budget.spend_as_player((self.room.match_id, self.seat))

    async def heard(self, text: str | None) -> None:
        try:
            request = requests.decode(text)
        except requests.MalformedError as error:
            self._refuse(replies.MALFORMED, str(error), None)
            return
        if isinstance(request, requests.Ping):
            self.room.answer_ping(self, request)
        elif self.seat is None:
            self._refuse(replies.NOT_A_PLAYER, "Watchers cannot act.", request)
        else:
            self.room.submit(self, self.seat, request)

    def noticed(self, notice: bus.Notice) -> None:
        is_seated = notice["kind"] == "said" and self.seat is not None
        if is_seated and self in self.room.table.audience:  # Never ahead of the first state.
            self.deliver(replies.encode(replies.said(**notice["said"])))

    def _leave(self, error_type: type[BaseException] | None, *details: object) -> None:
        # A server that stops cancels its sockets. Their players have not left their seats.
        if error_type is not asyncio.CancelledError:
            self.room.door.go(self, on_purpose=self._has_left_on_purpose())

    def _has_left_on_purpose(self) -> bool:
        """A page that is closed says 1000. A proxy that stops says 1001, or nothing."""
        return self.is_shut or self.close_code == NORMAL_CLOSURE

    def _refuse(self, code: str, detail: str, about: requests.Request | None) -> None:
        self._refusals += 1
        if self.seat is None and self._refusals > MOST_REFUSALS_OF_A_WATCHER:
            self.shut_for_limit("REFUSALS_OF_A_WATCHER")
        else:
            self.room.refuse(self, code, detail, about)
