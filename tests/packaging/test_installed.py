"""A plain `pip install` into an empty environment, far from the checkout, gives the whole site."""

import shutil
import subprocess
import sys
import venv

import pytest

from tests.support.deployment import AS_SHIPPED, Deployment, WebProcess
from tests.support.duelling import play_a_short_duel, sign_up
from tests.support.processes import free_port
from tests.support.programs import ROOT
from tests.support.web import WebClient


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """What the Dockerfile builds from, uncommitted changes included."""
    folder = tmp_path_factory.mktemp("source")
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    for name in [".gitignore", *(line[1:] for line in lines if line.startswith("!"))]:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / name)
    return folder


def wheel(source, folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, source)
    return next(folder.glob("*.whl"))


def git_url(source, folder):
    git = ["git", "-c", "user.name=Tests", "-c", "user.email=tests@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Release"]):
        run(*git, *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_site_plays_a_duel(package, source, tmp_path, visitors):
    scripts = tmp_path / "environment/bin"
    venv.create(scripts.parent, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    pins = ["--constraint", source / "requirements.txt"]
    run(*pip, "install", "--no-compile", *pins, package(source, tmp_path))

    home = {"BLOCKFALL_DATA_DIR": None, "XDG_DATA_HOME": tmp_path / "share"}
    with Deployment(tmp_path, **AS_SHIPPED | home) as site:
        port = free_port()
        command = [scripts / "blockfall", "serve", "--port", port]
        server = WebProcess(command, port, site.log_path("web"), env=site.env, cwd=tmp_path)
        site.add(server)
        play_a_short_duel(*(sign_up(visitors.open(server.url), name) for name in ("ada", "bo")))
        for path in ("/leaderboard/", "/players/ada/", "/rules/", "/solo/", "/games/1/"):
            assert WebClient(server.url).get(path).status == 200
        assert "blockfall createsuperuser" in server.log
        assert "ERROR" not in server.log
    assert (tmp_path / "share/blockfall/blockfall.sqlite3").exists()
