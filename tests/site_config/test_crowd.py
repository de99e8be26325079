"""One web process on PostgreSQL and Redis, as under compose, with a crowd at its door."""

import http.client
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from tests.support.deployment import Deployment
from tests.support.web import WebClient

LIMIT = 1024 * 1024
SETTINGS = """
import resource
from django.contrib.auth import hashers
from tests.settings import *
from site_config.settings import PASSWORD_HASHERS

def pbkdf2(*args, real=hashers.pbkdf2, **kwargs):
    from django.db import connection
    print("A hash holds a connection" if connection.connection else "A hash holds nothing")
    return real(*args, **kwargs)

hashers.pbkdf2, hashers.PBKDF2PasswordHasher.iterations = pbkdf2, 1000
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 3000))
"""


@pytest.fixture(scope="module")
def deployment(postgres_server, redis_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowd")
    (folder / "crowd_settings.py").write_text(SETTINGS)
    variables = {"DATABASE_URL": postgres_server.url, "REDIS_URL": redis_server.url}
    variables |= {"DJANGO_SETTINGS_MODULE": "crowd_settings", "PYTHONPATH": folder}
    with Deployment(folder, **variables) as deployment:
        yield deployment


@pytest.fixture(scope="module")
def server(deployment):
    return deployment.serve("--no-computer")


@pytest.mark.slow
def test_thirty_behind_one_address_sign_up_and_log_in_at_once(deployment, server):
    def enters(way, name):
        client = WebClient(server.url)
        return way(client, name).url == f"{server.url}/"

    names = [f"pupil{n}" for n in range(30)]
    with ThreadPoolExecutor(len(names)) as room:
        for way in (WebClient.sign_up, WebClient.log_in):
            assert list(room.map(enters, [way] * len(names), names)) == [True] * 30
    assert (server.log.count("holds nothing"), server.log.count("holds a connection")) == (60, 0)


def test_the_limit_on_open_files_is_raised_as_far_as_is_allowed(deployment, server):
    assert psutil.Process(server.pid).rlimit(psutil.RLIMIT_NOFILE) == (3000, 3000)


@pytest.mark.parametrize(
    "start",
    [
        b"Content-Length: 1000000000\r\n\r\n",
        b"Content-Length: %d\r\nExpect: 100-continue\r\n\r\n" % (LIMIT + 1),
        b"Content-Length: %d\r\nUpgrade: websocket\r\n\r\n" % (LIMIT + 1),
        b"Transfer-Encoding: chunked\r\n\r\nfffffff\r\n" + b"x" * (LIMIT + 1),
    ],
    ids=["stated", "asking", "upgrading", "chunked"],
)
def test_a_long_body_is_refused_before_it_has_all_been_sent(deployment, server, start):
    with socket.create_connection((server.host, server.port), timeout=30) as peer:
        peer.sendall(b"POST /accounts/login/ HTTP/1.1\r\nHost: localhost\r\n" + start)
        assert peer.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize(
    ("size", "status", "words"),
    [(LIMIT, 403, "form has expired"), (LIMIT + 1, 413, "1.0\xa0MB"), (5 * LIMIT, 413, "too much")],
)
def test_a_sender_that_reads_only_at_the_end_gets_its_answer(server, size, status, words):
    with closing(http.client.HTTPConnection(server.host, server.port, timeout=30)) as peer:
        peer.request("POST", "/accounts/login/", b"x" * size, {"Accept": "text/html"})
        answer = peer.getresponse()
        assert (answer.status, words in answer.read().decode()) == (status, True)
