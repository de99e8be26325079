import inspect
import time


def wait_for(condition, timeout=60, what=None):
    """Call `condition` until it gives something true, and return that."""
    deadline = time.monotonic() + timeout
    pause = 0.01
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what or _source_of(condition)}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.1)
    return result


def _source_of(condition):
    try:
        return inspect.getsource(condition).strip()
    except (OSError, TypeError):
        return repr(condition)
