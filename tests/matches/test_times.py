import pytest

from blockfall.matches.times import clock_time


@pytest.mark.parametrize(
    ("ms", "decimals", "text"),
    [(0, 0, "0:00"), (59_999, 0, "0:59"), (61_007, 3, "1:01.007"), (3_600_190, 1, "60:00.1")],
)
def test_a_game_time_is_cut_off_and_never_rounded_up(ms, decimals, text):
    assert clock_time(ms, decimals) == text
