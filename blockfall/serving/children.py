"""Child processes, for work that must not share the games' interpreter. This needs no Django."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

NICENESS = 10


def give_way_to_games() -> None:
    """Lower this process's priority. On Linux, threads that have already begun keep theirs."""
    os.nice(NICENESS)


def use_only_idle_time() -> None:
    """Linux counts a core as busy however nice its process is, and queues games on another.

    Only for work that holds no lock or lease: on a full machine it all but stops.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # A sandbox may forbid it.
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def start(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Run `python -m module`, which can import all that this process can."""
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | options.pop("env", {})
    return subprocess.Popen([sys.executable, "-m", module, *arguments], env=env, **options)


def ask(module: str, question: object) -> Iterator[Any]:
    """What the module writes with `answer`. Raises `OSError` or `CalledProcessError`."""
    with TemporaryFile() as given:
        given.write(json.dumps(question).encode())
        given.seek(0)
        with start(module, stdin=given, stdout=subprocess.PIPE) as child:
            assert child.stdout
            yield from map(json.loads, child.stdout)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args)


def read_question() -> Any:
    """In the child. From here on it has a low priority, and ends if it answers a dead parent."""
    for ending in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(ending, signal.SIG_DFL)
    give_way_to_games()
    return json.load(sys.stdin)


def answer(value: object) -> None:
    sys.stdout.write(f"{json.dumps(value)}\n")
    sys.stdout.flush()
