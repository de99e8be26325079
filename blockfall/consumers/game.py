from blockfall.consumers.guarded import GuardedConsumer
from blockfall.live.hub import NoSuchMatchError, RoomFullError, hub
from blockfall.live.room import Room
from blockfall.protocol import replies, requests
from blockfall.protocol.closing import CloseCode


class GameConsumer(GuardedConsumer):
    """A player's or a watcher's socket for one match. See docs/protocol.md."""

    seat: int | None = None
    room: Room

    async def opened(self) -> None:
        match_id = self.scope["url_route"]["kwargs"]["match_id"]
        try:
            self.room = await hub().join(match_id, self, self.player.pk if self.player else None)
        except NoSuchMatchError:
            self.shut(CloseCode.NO_SUCH_MATCH)
        except RoomFullError:
            self.shut_for_limit("WATCHERS_A_GAME")
        else:
            self.cleanup.callback(self.room.leave, self)

    async def heard(self, text: str | None) -> None:
        try:
            request = requests.decode(text)
        except requests.MalformedError as error:
            self.room.refuse(self, replies.MALFORMED, str(error), None)
            return
        if isinstance(request, requests.Ping):
            self.room.answer_ping(self, request)
        elif self.seat is None:
            self.room.refuse(self, replies.NOT_A_PLAYER, "Watchers cannot act.", request)
        else:
            self.room.submit(self, self.seat, request)
