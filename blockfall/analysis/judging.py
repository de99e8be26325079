"""How much worse a move is than the best, and what that is called."""

from enum import StrEnum
from math import exp
from typing import NamedTuple

from blockfall.analysis.positions import Position
from blockfall.bots.candidates import Move, legal_moves
from blockfall.bots.search import Search
from blockfall.bots.weights import MASTER

ENGINE_VERSION = 1


class Kind(StrEnum):
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


LEAST_LOSS = {Kind.BLUNDER: 50.0, Kind.MISTAKE: 30.0, Kind.INACCURACY: 20.0}
GREATEST_LOSS = 200.0
_ACCURACY_SCALE = 30.0

_SEARCH = Search(MASTER, width=5, depth=4)


class Judgement(NamedTuple):
    loss: float
    best: Move

    @property
    def kind(self) -> Kind | None:
        return next((kind for kind, least in LEAST_LOSS.items() if self.loss >= least), None)

    @property
    def accuracy(self) -> float:
        return 100 * exp(-self.loss / _ACCURACY_SCALE)


def hint(position: Position) -> Move | None:
    moves = legal_moves(position)
    return _SEARCH.best(position, moves).move if moves else None


def judge(position: Position, move: Move) -> Judgement:
    best = _SEARCH.best(position)
    if best.move.cells == move.cells:
        return Judgement(0, best.move)
    loss = best.value - _SEARCH.best(position, [move]).value
    return Judgement(min(max(loss, 0), GREATEST_LOSS), best.move)


def sound_moves(position: Position) -> list[Move]:
    judged = [(judge(position, move), move) for move in legal_moves(position)]
    judged.sort(key=lambda pair: (pair[0].loss, pair[0].best != pair[1]))
    return [move for judgement, move in judged if judgement.kind is None]
