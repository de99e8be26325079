"""Past a limit comes a quick, named refusal, and other games do not notice."""

import json
from contextlib import contextmanager, suppress
from socket import create_connection

import pytest
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed
from websockets.uri import parse_uri

from blockfall.models import Match
from tests.support.deployment import Deployment
from tests.support.matches import new_match, players_of, start
from tests.support.members import new_member, session_cookie
from tests.support.sockets import GameSocket
from tests.support.waiting import wait_for
from tests.support.web import WebClient

TOKEN = "for the scraper"


@pytest.fixture(scope="module")
def site(shared_db, tmp_path_factory):
    variables = {
        "DJANGO_SETTINGS_MODULE": "tests.live.tight_settings",
        "BLOCKFALL_METRICS_TOKEN": TOKEN,
    }
    with Deployment(tmp_path_factory.mktemp("site"), **variables) as deployment:
        yield deployment.serve()


@pytest.fixture
def connect(site, closing):
    def connect(match, address, **options):
        headers = {"X-Forwarded-For": address}
        return closing(GameSocket(site, match.pk, headers=headers, **options))

    return connect


def limit_met(socket):
    assert socket.close_code() == 4429
    return socket.heard[-1]["limit"]


def metric(site, name):
    text = WebClient(site.url).get("/metrics", Authorization=f"Bearer {TOKEN}").text
    return float(dict(line.rsplit(" ", 1) for line in text.splitlines()).get(name, 0))


@contextmanager
def never_reading(site, match):
    """Seat 1, which reads the handshake's answer and nothing more. Yields its `send`."""
    protocol = ClientProtocol(parse_uri(f"{site.ws_url}/ws/games/{match.pk}/"), origin=site.url)
    request = protocol.connect()
    request.headers["Cookie"] = session_cookie(players_of(match)[1].user)
    with create_connection((site.host, site.port), timeout=60) as connection:

        def send(text):
            protocol.send_text(text.encode())
            connection.sendall(b"".join(protocol.data_to_send()))

        protocol.send_request(request)
        connection.sendall(b"".join(protocol.data_to_send()))
        while not protocol.events_received():
            protocol.receive_data(connection.recv(1))
        yield send


def test_a_message_over_4_kb_closes_the_socket(match, sit):
    socket = sit(match, 0)
    padded = json.dumps({"type": "ping", "id": 1}).ljust(4096)
    socket.connection.send(padded)
    assert socket.expect("pong")["id"] == 1
    socket.connection.send(padded + " ")
    assert limit_met(socket) == "MESSAGE_BYTES"


def test_a_flood_closes_the_flooder_alone(match, sit):
    flooder, opponent = sit(match, 0), sit(match, 1)
    unreachable = flooder.placement(y=3)
    with suppress(ConnectionClosed):
        for number in range(3000):
            # Each refusal carries the whole state, and these alone would pass `BYTES_A_SOCKET`.
            flooder.send("place", **unreachable)
            flooder.send("ping", id=number)

    assert limit_met(flooder) == "MESSAGES_A_SECOND"
    assert opponent.place()["seq"] == 3


def test_watchers_are_capped_but_players_still_get_in(match, connect, sit):
    for number in range(3):
        connect(match, f"192.0.2.{number}").expect("state")
    assert limit_met(connect(match, "192.0.2.9")) == "WATCHERS_A_GAME"
    assert sit(match, 0).place()


def test_a_watcher_that_keeps_trying_to_act_is_sent_away(match, watch):
    watcher = watch(match)
    for _ in range(11):
        watcher.send("resign")
    assert limit_met(watcher) == "REFUSALS_OF_A_WATCHER"


def test_a_member_has_only_so_many_sockets_and_gets_each_back(clock, connect):
    cookie = session_cookie(new_member())
    tabs = [connect(new_match(), f"192.0.2.{20 + n}", cookie=cookie) for n in range(2)]
    for tab in tabs:
        tab.expect("state")
    match = new_match()
    assert limit_met(connect(match, "192.0.2.30", cookie=cookie)) == "SOCKETS_A_MEMBER"

    tabs[0].close()
    wait_for(lambda: connect(match, "192.0.2.31", cookie=cookie).read()["type"] == "state")


@pytest.mark.parametrize("address", ["10.0.0.{n}, 192.0.2.40", "2001:db8::{n}"])
def test_an_address_cannot_pass_for_several(clock, connect, address):
    """Neither by a header of its own before the proxy's, nor within its IPv6 network."""
    for n in range(1, 7):
        connect(new_match(), address.format(n=n)).expect("state")
    match = new_match()
    assert limit_met(connect(match, address.format(n=7))) == "SOCKETS_AN_ADDRESS"
    assert connect(match, "192.0.2.41").expect("state")


def test_a_reader_that_never_reads_is_sent_only_so_much_and_delays_nobody(site, clock, sit):
    match = start(new_match())
    player = sit(match, 0)
    wait_for(lambda: metric(site, "blockfall_sockets") == 1)
    with never_reading(site, match) as send:
        wait_for(lambda: metric(site, "blockfall_sockets") == 2)
        for _ in range(150):  # Within the rate limit, but each is answered with the whole state.
            send("nonsense")
        assert player.place()["seq"] == 3
        wait_for(lambda: metric(site, 'blockfall_limits_hit_total{limit="BYTES_A_SOCKET"}'))
        wait_for(lambda: metric(site, "blockfall_sockets") == 1)


def test_metrics_need_the_token_and_count_what_happened(site, match, sit):
    assert WebClient(site.url).get("/metrics").status == 404
    assert WebClient(site.url).get("/metrics", Authorization="Bearer guess").status == 404
    socket = sit(match, 0)
    names = ("blockfall_judging_seconds_count", "blockfall_commit_seconds_count")
    before = [metric(site, name) for name in names]

    socket.hold()
    socket.send("hold", **socket.about_piece())
    socket.expect("error")

    assert [metric(site, name) for name in names] == [count + 1 for count in before]
    assert metric(site, 'blockfall_refusals_total{code="hold_used"}') == 1
    assert metric(site, "blockfall_live_games") == Match.objects.unfinished().count()
    wait_for(lambda: metric(site, "blockfall_sweep_lag_seconds") == 0)
