from collections import Counter

import pytest

from blockfall.rules.game import Game
from blockfall.rules.pieces import PIECES
from blockfall.rules.seed import Seed
from tests.rules.boards import SEED


def test_the_example_in_the_manual():
    assert SEED.commitment == "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"
    assert SEED.draw("bag:0:6") == 0x4A064756A7213AC2
    assert "".join(SEED.pieces(0, 14)) == "LZTSIOJZIJLTSO"
    assert [SEED.hole(n) for n in range(5)] == [5, 3, 6, 9, 2]


def test_each_bag_holds_each_piece_once():
    assert all(sorted(SEED.pieces(7 * bag, 7)) == sorted(PIECES) for bag in range(50))


def test_no_piece_and_no_column_is_favoured():
    firsts = Counter(SEED.bag(number)[0] for number in range(3500))
    holes = Counter(SEED.hole(number) for number in range(5000))
    assert (len(firsts), len(holes)) == (7, 10)
    assert all(420 < count < 580 for count in [*firsts.values(), *holes.values()])


def test_the_order_of_reading_does_not_matter():
    assert Seed(SEED.reveal()).pieces(20, 3) == SEED.pieces(0, 30)[20:23]


def test_a_printed_state_keeps_the_secret():
    printed = repr(Game.new(SEED))
    assert SEED.reveal()[:16] not in printed
    assert repr(bytes.fromhex(SEED.reveal())) not in printed


@pytest.mark.parametrize("digits", ["", "ab" * 31, "ab" * 33, "zz" * 32])
def test_a_seed_is_32_bytes(digits):
    with pytest.raises(ValueError, match=r"32 bytes|hexadecimal"):
        Seed(digits)
