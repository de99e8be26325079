"""What a client may send."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from blockfall.rules.pieces import Piece, Pose

# Loose enough that the rules do the judging, tight enough for any database column.
_Count = Annotated[int, Meta(ge=0, le=10_000)]
_Coordinate = Annotated[int, Meta(ge=-100, le=100)]


class Request(Struct, frozen=True, tag=str.lower):
    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Ready(Request, frozen=True):
    pass


class Resign(Request, frozen=True):
    pass


class Ping(Request, frozen=True):
    id: Annotated[int, Meta(ge=0, le=2**53)]


class Move(Request, frozen=True):
    """Names the piece and the stack that it was made on, so that it can land on no other."""

    n: _Count
    stack: Annotated[int, Meta(ge=0, lt=2**32)]


class Hold(Move, frozen=True):
    pass


class PosedMove(Move, frozen=True):
    piece: Piece
    x: _Coordinate
    y: _Coordinate
    r: Annotated[int, Meta(ge=0, le=3)]

    @property
    def pose(self) -> Pose:
        return Pose(self.x, self.y, self.r)


class Tell(PosedMove, frozen=True, tag="pose"):
    pass


class Place(PosedMove, frozen=True):
    keys: _Count
    seen: _Count


Logged = Ready | Resign | Hold | Place
Action = Logged | Tell

_decoder = msgspec.json.Decoder(Action | Ping)


class MalformedError(Exception):
    pass


def decode(text: str | None) -> Action | Ping:
    if text is None:
        raise MalformedError("Send JSON in a text frame.")
    try:
        request: Action | Ping = _decoder.decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise MalformedError(str(error)[:200]) from None
    return request


def encode(request: Request) -> str:
    return msgspec.json.encode(request).decode()
