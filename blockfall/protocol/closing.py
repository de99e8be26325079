from enum import IntEnum


class CloseCode(IntEnum):
    GAME_OVER = 1000
    TAKEN_OVER = 4000
    CONNECT_AGAIN = 4001
    SIGNED_OUT = 4401
    NO_SUCH_MATCH = 4404
    OVER_LIMIT = 4429
