"""Child processes that log to a file and can be stopped, killed and started again."""

import random
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import psutil

from tests.support.waiting import wait_for


def free_port():
    # Below the range that outgoing connections use, so that it is still free after a restart.
    while True:
        port = random.SystemRandom().randrange(10_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def is_listening(port, host="127.0.0.1"):
    with suppress(OSError), socket.create_connection((host, port), timeout=1):
        return True
    return False


class Process:
    stop_signal = signal.SIGTERM

    def __init__(self, args, log_path, **popen_options):
        self.args = [str(arg) for arg in args]
        self.log_path = log_path
        self.popen_options = popen_options
        self.popen = None

    def __enter__(self):
        return self if self.running else self.start()

    def __exit__(self, *exception):
        self.stop()

    @property
    def pid(self):
        return self.popen.pid

    @property
    def running(self):
        return self.popen is not None and self.popen.poll() is None

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def is_ready(self):
        return True

    def start(self, wait=True):
        with self.log_path.open("ab") as log:
            self.popen = subprocess.Popen(
                self.args, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.popen_options
            )
        return self.wait_until_ready() if wait else self

    def wait_until_ready(self):
        try:
            wait_for(lambda: not self.running or self.is_ready(), 180, what=self.args)
        except BaseException:
            self.kill()
            raise
        if not self.running:
            raise RuntimeError(f"{' '.join(self.args)} ended at once:\n{self.log}")
        return self

    def stop(self):
        """Ask the process to end, and kill it if it does not."""
        if self.running:
            self.popen.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.popen.wait(20)
        self.kill()

    def kill(self):
        """`kill -9` the process and all that it has started."""
        if self.running:
            children = psutil.Process(self.pid).children(recursive=True)
            self.popen.kill()
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            self.popen.wait()

    @contextmanager
    def stalled(self):
        """The process stands still, as on a machine that is swapping."""
        self.popen.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.popen.send_signal(signal.SIGCONT)

    def restart(self):
        self.stop()
        return self.start()
