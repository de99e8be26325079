"""Runs the site's real commands as processes on loopback."""

import os
import subprocess
import sys
from pathlib import Path

from tests.support.clock import SKEW_VARIABLE
from tests.support.processes import Process, free_port, is_listening
from tests.support.programs import ROOT

MANAGE = (sys.executable, ROOT / "manage.py")
CELERY = (sys.executable, "-m", "celery", "--app", "site_config")

# Names a server other than the default, for every `serve` that is started.
SERVER_VARIABLE = "TESTS_WEB_SERVER"

# Undoes what pytest's environment adds, for a site that runs just as its owner's would.
AS_SHIPPED = dict.fromkeys(
    ["DJANGO_SETTINGS_MODULE", "DATABASE_URL", "BLOCKFALL_SECRET_KEY", "PYTHONPATH"]
)


class WebProcess(Process):
    def __init__(self, args, port, log_path, host="127.0.0.1", **popen_options):
        super().__init__(args, log_path, **popen_options)
        self.host, self.port = host, port
        self.url = f"http://{host}:{port}"
        self.ws_url = f"ws://{host}:{port}"

    def is_ready(self):
        return is_listening(self.port, self.host)


class Deployment:
    """Processes that share one environment, all stopped at the end of the `with` block.

    They inherit this process's environment, so under pytest they share its database and clock.
    Keywords add to it, e.g. `Deployment(folder, REDIS_URL=redis.url)`; None removes a variable.
    `root` is the checkout whose code they run.
    """

    def __init__(self, folder, root=ROOT, **variables):
        self.folder, self.root = Path(folder), Path(root)
        self._manage = (sys.executable, self.root / "manage.py")
        defaults = {
            "DJANGO_SETTINGS_MODULE": "tests.settings",
            "DJANGO_ALLOW_ASYNC_UNSAFE": None,
            "BLOCKFALL_DATA_DIR": self.folder / "data",
            "PYTHONUNBUFFERED": "1",
        }
        merged = os.environ | defaults | variables
        self.env = {name: str(value) for name, value in merged.items() if value is not None}
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in reversed(self.processes):
            process.kill()

    @property
    def log(self):
        return "".join(f"--- {each.log_path.stem}\n{each.log}" for each in self.processes)

    def manage(self, *args, check=True):
        """Run a management command to its end."""
        command = [str(word) for word in (*self._manage, *args)]
        done = subprocess.run(
            command, env=self.env, cwd=self.root, capture_output=True, text=True, timeout=600
        )
        if check and done.returncode:
            raise RuntimeError(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
        return done

    def serve(self, *options, host="127.0.0.1", port=None, skew_ms=0, wait=True):
        """The embedded site: web server, Celery and the computer player."""
        port = port or free_port()
        args = [*self._manage, "serve", "--host", host, "--port", port, *options]
        if name := self.env.get(SERVER_VARIABLE):
            args += ["--server", name]
        env = self.env | {SKEW_VARIABLE: str(skew_ms)}
        server = WebProcess(args, port, self.log_path("web"), host, env=env, cwd=self.root)
        return self.add(server, wait)

    def web(self, **options):
        """One web process of several. Run `manage("migrate")` first on a new database."""
        return self.serve("--web-only", **options)

    def worker(self, queues="celery,blockfall-heavy"):
        return self.start("worker", *CELERY, "worker", "--pool", "solo", "--queues", queues)

    def beat(self):
        return self.start("beat", *CELERY, "beat")

    def computer(self, *servers):
        """The computer player, on these web processes or else on all that were started."""
        servers = servers or [each for each in self.processes if isinstance(each, WebProcess)]
        return self.start(
            "computer", *self._manage, "run_computer", *(f"--url={s.url}" for s in servers)
        )

    def start(self, name, *args):
        return self.add(Process(args, self.log_path(name), env=self.env, cwd=self.root))

    def add(self, process, wait=True):
        self.processes.append(process)
        return process.start(wait)

    def log_path(self, name):
        return self.folder / f"{name}-{len(self.processes)}.log"
