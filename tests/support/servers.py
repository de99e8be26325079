"""Private Redis and PostgreSQL servers on loopback. Use them in a `with` block."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg

from tests.support import programs
from tests.support.processes import Process, free_port, is_listening


class _Server(Process):
    """Keeps its files over restarts, and removes them at the end of the `with` block."""

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)


class RedisServer(_Server):
    def __init__(self):
        program = programs.redis_server()
        self.folder = Path(tempfile.mkdtemp(prefix="blockfall-redis-"))
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        args = [program, "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        super().__init__(args, self.folder / "log", cwd=self.folder)

    def is_ready(self):
        return is_listening(self.port)


class PostgresServer(_Server):
    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave.

    def __init__(self, port=None, fsync=False):
        initdb, postgres = programs.postgres("initdb"), programs.postgres("postgres")
        self.folder = Path(tempfile.mkdtemp(prefix="blockfall-postgres-"))
        self.port = port or free_port()
        self.url = self.url_for(self.port)
        options = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        subprocess.run(
            [initdb, "-Ddata", "-Ublockfall", "-Atrust", "-EUTF8", "--locale=C", "--no-sync"],
            check=True,
            stdout=subprocess.DEVNULL,
            **options,
        )
        args = [postgres, "-Ddata", "-h127.0.0.1", "-p", self.port, "-k", "", "-N200"]
        super().__init__(args if fsync else [*args, "-F"], self.folder / "log", **options)

    @staticmethod
    def url_for(port, database="postgres"):
        return f"postgres://blockfall@127.0.0.1:{port}/{database}"

    def is_ready(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True

    @contextmanager
    def silenced(self):
        """The connections that are open go silent, while new ones work, as in a failover."""
        stopped = []
        with psycopg.connect(self.url, autocommit=True) as own:
            query = "SELECT pid FROM pg_stat_activity WHERE state = 'idle' AND pid = ANY(%s)"
            left = {child.pid: child for child in psutil.Process(self.pid).children()}
            try:
                # Only when idle: a stopped backend keeps its locks, unlike a failed server.
                for _ in range(20):
                    for (pid,) in own.execute(query, [list(left)]).fetchall():
                        with suppress(psutil.NoSuchProcess):
                            left[pid].suspend()
                            stopped.append(left[pid])
                            if own.execute(query, [[pid]]).fetchone():
                                del left[pid]
                            else:
                                stopped.pop().resume()
                yield
            finally:
                for backend in stopped:
                    with suppress(psutil.NoSuchProcess):
                        backend.resume()

    @contextmanager
    def log_locked(self):
        """No move can be stored, while all else works."""
        with psycopg.connect(self.url) as own:
            own.execute("LOCK TABLE blockfall_logentry IN SHARE MODE")
            yield

    def create_database(self, name):
        """Make an empty database and return its URL."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE "{name}"')
        return self.url_for(self.port, name)
