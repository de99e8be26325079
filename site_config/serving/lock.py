import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandError


@contextmanager
def sole_use_of(data_dir: Path) -> Iterator[None]:
    """Refuse a second server on the same data. The system frees the lock however this one ends."""
    with (data_dir / "serve.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(
                f"Blockfall is already running on the data in {data_dir}: "
                "stop it, or set BLOCKFALL_DATA_DIR."
            ) from None
        yield
