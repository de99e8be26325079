"""The app's one source of time, so that a test can put another in its place."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import cache

from django.utils.module_loading import import_string

from blockfall.conf import config

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_source: Callable[[str], Callable[[], int]] = cache(import_string)


def system_ms() -> int:
    return time.time_ns() // 1_000_000


def now_ms() -> int:
    return _source(config().CLOCK)()


def is_real() -> bool:
    """Whether a jump is the system's clock being set. A test's jumps to let time pass."""
    source = _source(config().CLOCK)
    return source is system_ms or getattr(source, "is_real", False)


def offset_ms() -> int:
    """From the machine's monotonic clock. It outlasts a process, but not a step or a reboot."""
    return now_ms() - time.monotonic_ns() // 1_000_000 if is_real() else 0


def is_stopped() -> bool:
    """Only a test's clock can be, and says so by an attribute of this name."""
    return bool(getattr(_source(config().CLOCK), "is_stopped", bool)())


def now() -> datetime:
    return from_ms(now_ms())


def from_ms(ms: int) -> datetime:
    return _EPOCH + ms * _MILLISECOND


def to_ms(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND
