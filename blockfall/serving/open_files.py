"""Each socket is an open file, and a process starts with leave for 256 on macOS, or 1,024."""

import resource
from contextlib import suppress

# macOS calls its hard limit infinite, but may refuse more than OPEN_MAX, the second of these.
WANTED = (65_536, 10_240)


def raise_open_files_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in WANTED:
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or soft >= allowed:
            return
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            return
