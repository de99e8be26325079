"""Levels, and every span of time in the rules, in milliseconds."""

PIECE_LIMIT = 300
PIECES_A_LEVEL = 25
ROW_MS = (700, 560, 448, 358, 287, 229, 184, 147, 117, 94, 75, 70)

SETTLE_MS = 500
SETTLE_RESTARTS = 15
LEAST_BUDGET_MS = 4000
GRACE_MS = 2000
OVERDUE_MS = 2000

READY_MS = 60_000
COUNTDOWN_MS = 3000
TOP_OUT_MS = 100
ABANDON_MS = 60_000


def level(pieces: int) -> int:
    """The level after `pieces` locks. A finished player stays on the last."""
    return min(1 + pieces // PIECES_A_LEVEL, len(ROW_MS))


def row_ms(level: int) -> int:
    return ROW_MS[level - 1]


def budget_ms(level: int) -> int:
    """Time enough to fall the whole stack and settle."""
    return max(LEAST_BUDGET_MS, 20 * row_ms(level) + SETTLE_MS)
