"""Measures accuracy in a child process, which uses only idle time.

Under `serve` the screening runs in a thread of the web process, whose games need the interpreter.
The child loads no Django.
"""

from collections.abc import Sequence

from blockfall.engine.analysis.engine_use import sampled_accuracy
from blockfall.engine.analysis.turns import turns_of, turns_of_run
from blockfall.record.runs import RUN_FORMAT, ValidRun, verify_run
from blockfall.record.verifying import Invalid, verify
from blockfall.record.writing import JsonObject
from blockfall.serving import children


def measure(sides: Sequence[tuple[JsonObject, int]]) -> list[float]:
    """The accuracy of each record's seat. Raises `OSError` or `CalledProcessError`."""
    return list(children.ask(__name__, sides))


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
    children.use_only_idle_time()
    for side in children.read_question():
        children.answer(_accuracy(*side))
