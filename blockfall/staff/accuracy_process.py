"""Measures accuracy in a child process, which uses idle time while there is any.

Under `serve` the screening runs in a thread of the web process, whose games need the interpreter.
The child loads no Django.
"""

import signal
from collections.abc import Sequence
from subprocess import CalledProcessError

from blockfall.engine.analysis.engine_use import MOST_GAMES, sampled_accuracy
from blockfall.engine.analysis.turns import turns_of, turns_of_run
from blockfall.record.runs import RUN_FORMAT, ValidRun, verify_run
from blockfall.record.verifying import Invalid, verify
from blockfall.record.writing import JsonObject
from blockfall.serving import children

# A game takes a fraction of a second. The worker's other tasks wait meanwhile.
PATIENCE_SECONDS = 5
# A child that is starved has been sent its games for nothing.
GAMES_A_CHILD = 100


def measure(sides: Sequence[tuple[JsonObject, int]]) -> list[float]:
    """The accuracy of each record's seat. Raises `OSError` or `CalledProcessError`."""
    measured: list[float] = []
    while rest := sides[len(measured) :]:
        try:
            for accuracy in children.ask(__name__, [rest[:GAMES_A_CHILD], PATIENCE_SECONDS]):
                measured.append(accuracy)
        except CalledProcessError as error:
            if error.returncode != -signal.SIGALRM:
                raise
            # Every core is full. Take a share for one player's games, then try idle time again.
            measured += children.ask(__name__, [sides[len(measured) :][:MOST_GAMES], 0])
    return measured


def _accuracy(record: JsonObject, seat: int) -> float:
    verdict = verify_run(record) if record["format"] == RUN_FORMAT else verify(record)
    if isinstance(verdict, Invalid):
        return 0  # A damaged log is evidence against nobody.
    if isinstance(verdict, ValidRun):
        turns = turns_of_run(verdict.end.drill, verdict.end.seed, verdict.events)
    else:
        turns = turns_of(verdict.game.seed, verdict.events)
    return sampled_accuracy(
        [(t.position, t.move) for t in turns if t.seat == seat and not t.is_drop]
    )


if __name__ == "__main__":
    wanted, patience = children.read_question()
    if patience:
        children.use_only_idle_time()
    for side in wanted:
        signal.setitimer(signal.ITIMER_REAL, patience)  # It ends the process; 0 sets no timer.
        children.answer(_accuracy(*side))
