"""`serve` with its own settings, on data of its own."""

import os
import re
import signal
import socket
import sqlite3
from contextlib import closing

import psutil
import pytest

from blockfall.serving import addresses
from tests.support.deployment import AS_SHIPPED, Deployment
from tests.support.duelling import meet_the_computer, sign_up
from tests.support.game_page import DOWNLOADS
from tests.support.processes import free_port, is_listening
from tests.support.programs import ROOT
from tests.support.waiting import wait_for
from tests.support.web import WebClient


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("serve"), **AS_SHIPPED) as deployment:
        yield deployment


@pytest.fixture(scope="module")
def server(deployment):
    return deployment.serve()


def test_the_first_start_says_where_the_site_is_and_how_to_get_staff(server):
    assert WebClient(server.url).get("/healthz").text == "ok\n"
    assert server.log.startswith(f"Blockfall is running at {server.url}/\n")
    assert "manage.py createsuperuser" in server.log


def test_the_data_is_private_and_in_wal_mode(deployment, server):
    data = deployment.folder / "data"
    assert [path.stat().st_mode & 0o077 for path in (data, data / "secret-key")] == [0, 0]
    with closing(sqlite3.connect(data / "blockfall.sqlite3")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_debug_is_off_and_the_policy_is_strict(server):
    answer = WebClient(server.url).get("/nowhere/")
    assert (answer.status, "No such page" in answer.text) == (404, True)
    assert "default-src 'self'" in answer.headers["Content-Security-Policy"]
    assert "unsafe" not in answer.headers["Content-Security-Policy"]


def test_a_name_that_is_not_the_sites_is_refused_with_advice(server):
    answer = WebClient(server.url).get("/", Host="elsewhere.invalid")
    assert (answer.status, "BLOCKFALL_HOSTS" in answer.text) == (400, True)


def test_static_files_are_compressed_and_kept_for_good(server):
    client = WebClient(server.url)
    path = re.search(r'"(/static/blockfall/css/base\.\w{12}\.css)"', client.get("/nowhere/").text)[
        1
    ]
    headers = client.get(path, **{"Accept-Encoding": "gzip"}).headers
    assert headers["Content-Encoding"] == "gzip"
    assert "immutable" in headers["Cache-Control"]


def test_every_collected_module_and_sheet_imports_hashed_files_that_exist(deployment, server):
    root = deployment.folder / "data/static/blockfall"
    hashed = re.compile(r"\.[0-9a-f]{12}\.(js|css)$")
    reference = re.compile(r'(?:from ?|import ?|import\(|url\()"([^"#]+)"')
    imports = [
        path.parent / target
        for path in root.rglob("*")
        if hashed.search(path.name)
        for target in reference.findall(re.sub(r"(?s)/\*.*?\*/", "", path.read_text()))
    ]
    assert len(imports) > 50
    assert [path for path in imports if not (path.exists() and hashed.search(path.name))] == []


def test_minifying_leaves_nested_template_literals_alone(deployment, server):
    """rjsmin takes the inner one for code, and would squeeze its spaces."""
    static = ROOT / "blockfall/static"
    nested = [
        (path.relative_to(static), literal)
        for path in static.rglob("*.js")
        for literal in re.findall(r"\$\{[^}`]*(`[^`]*`)", path.read_text())
    ]
    assert nested
    for name, literal in nested:
        assert literal in (deployment.folder / "data/static" / name).read_text(), name


def test_a_game_page_weighs_under_100_kb(server, visitors):
    page = sign_up(visitors.open(server.url), "weighed")
    meet_the_computer(page)
    assert 50_000 < sum(size for _, size in page.evaluate(DOWNLOADS)) < 100_000


@pytest.mark.slow
def test_so_does_one_against_a_person(server, visitors):
    pages = [sign_up(visitors.open(server.url), name) for name in ("light", "heavy")]
    for page in pages:
        page.get_by_role("button", name="Play rated").click()
    pages[0].get_by_role("button", name="Good luck").wait_for()
    sizes = dict(pages[0].evaluate(DOWNLOADS))
    assert 50_000 < sum(sizes.values()) < 100_000


def test_a_file_of_an_earlier_release_is_still_served(deployment, server):
    name = "static/blockfall/js/gone.0123456789ab.js"
    answer = WebClient(server.url).get(f"/{name}")
    assert (answer.status, answer.text) == (404, "no such file\n")
    (deployment.folder / "data" / name).write_text("export {};")
    server.restart()
    assert WebClient(server.url).get(f"/{name}").text == "export {};"


def test_https_without_a_proxy_is_refused(tmp_path):
    site = Deployment(tmp_path, **AS_SHIPPED, BLOCKFALL_URL="https://blocks.example.org")
    done = site.manage("serve", "--port", free_port(), check=False)
    [line] = done.stderr.splitlines()
    assert (done.returncode, "BLOCKFALL_PROXY_COUNT" in line) == (1, True)


def test_a_taken_port_is_a_one_line_error(deployment):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = deployment.manage("serve", "--port", port, check=False)
    [line] = done.stderr.splitlines()
    assert (done.returncode, f"Port {port} is already in use" in line) == (1, True)


def test_the_check_for_a_free_port_cannot_be_taken_for_the_server(monkeypatch):
    listeners, port = [], free_port()
    monkeypatch.setattr(socket.socket, "listen", lambda self, *_: listeners.append(self))
    addresses.require_free_port("127.0.0.1", port)
    assert listeners == []


def test_a_second_serve_on_the_same_data_is_refused(deployment, server):
    done = deployment.manage("serve", "--port", free_port(), check=False)
    [line] = done.stderr.splitlines()
    assert (done.returncode, "already running" in line) == (1, True)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_computer_runs_at_low_priority_and_is_started_again(server):
    def computer():
        return next(iter(psutil.Process(server.pid).children()), None)

    first = wait_for(computer)
    wait_for(lambda: first.nice() > psutil.Process(server.pid).nice())
    assert os.getsid(first.pid) == os.getsid(server.pid)  # Priority counts within a session.
    first.kill()
    wait_for(lambda: computer() not in (None, first))


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 0), (signal.SIGKILL, -9)])
def test_everything_stops_and_the_next_start_finds_all_data(server, ending, status):
    client = WebClient(server.url)
    client.sign_up(ending.name)
    children = psutil.Process(server.pid).children()
    assert children
    server.popen.send_signal(ending)
    assert server.popen.wait(60) == status
    assert not is_listening(server.port)
    wait_for(lambda: all(map(has_ended, children)))
    server.start()
    assert client.is_logged_in()


def test_the_host_that_it_listens_on_can_sign_up_over_plain_http(deployment, server):
    server.stop()
    # Another loopback address stands in for one on the local network.
    opened = deployment.serve(host="127.0.0.2")
    client = WebClient(opened.url)
    client.sign_up("friend")
    assert client.is_logged_in()
    opened.stop()
    server.start()


def test_listening_everywhere_answers_to_the_machines_names(monkeypatch):
    monkeypatch.setattr(addresses, "_network_address", lambda: ["192.168.1.7"])
    monkeypatch.setattr(socket, "gethostname", lambda: "Attic.local")
    assert addresses.names_for("0.0.0.0") == ["192.168.1.7", "attic", "attic.local"]
    assert addresses.names_for("::1") == ["[::1]"]
