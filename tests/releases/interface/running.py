"""Keeps or checks an interface in a process of its own, on a site that is gone afterwards."""

import json
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

import django

from tests.releases.interface import KINDS, folder_of, save
from tests.support.clock import FILE_VARIABLE
from tests.support.deployment import Deployment
from tests.support.programs import ROOT

SECRET_KEY = "signs the kept links and tokens, so it never changes"


def keep_interface(release):
    folder_of(release).mkdir()
    _run("keep", release, KINDS, ROOT)


def find_losses(release, kinds=KINDS, checkout=ROOT):
    """For each kind, what the code in `checkout` has lost of the release's interface."""
    return _run("check", release, kinds, checkout)


def _run(action, release, kinds, checkout):
    own = ("BLOCKFALL_", "DATABASE_URL", "EMAIL_URL", "REDIS_URL")
    with tempfile.TemporaryDirectory(prefix="blockfall-interface-") as folder:
        env = {name: value for name, value in os.environ.items() if not name.startswith(own)} | {
            "DJANGO_SETTINGS_MODULE": "tests.settings",
            "PYTHONPATH": str(checkout),
            "BLOCKFALL_DATA_DIR": folder,
            "BLOCKFALL_SECRET_KEY": SECRET_KEY,
            FILE_VARIABLE: f"{folder}/clock",
        }
        command = [sys.executable, "-m", __name__, action, folder, release, *kinds]
        subprocess.run(command, env=env, cwd=checkout, check=True)
        return json.loads(Path(folder, "losses.json").read_text())


def _main(action, folder, release, *wanted):
    django.setup()
    from tests.releases.interface import kinds
    from tests.releases.interface.stage import Stage

    release, found = Path(release), {}
    with Deployment(folder, BLOCKFALL_DATA_DIR=folder) as deployment:
        stage = Stage(release, deployment)
        for kind in wanted:
            if action == "keep":
                save(release, kind, kinds.read(kind, stage))
                continue
            try:
                found[kind] = list(kinds.lost(kind, release, stage))
            except Exception:  # The other kinds still get their verdicts.
                found[kind] = [traceback.format_exc() + deployment.log]
    Path(folder, "losses.json").write_text(json.dumps(found))


if __name__ == "__main__":
    _main(*sys.argv[1:])
