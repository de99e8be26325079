"""The secret from which a game's pieces and holes follow."""

import hashlib
import hmac

from blockfall.rules.pieces import PIECES, Piece
from blockfall.rules.stack import WIDTH

SEED_BYTES = 32


class Seed:
    def __init__(self, hex_digits: str) -> None:
        self._key = bytes.fromhex(hex_digits)
        if len(self._key) != SEED_BYTES:
            raise ValueError(f"A seed is {SEED_BYTES} bytes.")
        self._sequence: list[Piece] = []

    def __repr__(self) -> str:
        # States end up in tracebacks and logs; the secret must not.
        return f"<Seed committed as {self.commitment[:12]}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Seed) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def reveal(self) -> str:
        return self._key.hex()

    @property
    def commitment(self) -> str:
        return hashlib.sha256(self._key).hexdigest()

    def draw(self, label: str) -> int:
        return int.from_bytes(hmac.digest(self._key, label.encode("ascii"), "sha256")[:8], "big")

    def bag(self, number: int) -> list[Piece]:
        bag = list(PIECES)
        for i in range(len(bag) - 1, 0, -1):
            j = self.draw(f"bag:{number}:{i}") % (i + 1)
            bag[i], bag[j] = bag[j], bag[i]
        return bag

    def pieces(self, start: int, count: int) -> list[Piece]:
        """`count` pieces of the sequence, from place `start`."""
        while len(self._sequence) < start + count:
            self._sequence += self.bag(len(self._sequence) // len(PIECES))
        return self._sequence[start : start + count]

    def hole(self, batch: int) -> int:
        return self.draw(f"hole:{batch}") % WIDTH
