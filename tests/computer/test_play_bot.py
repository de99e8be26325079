"""Programs that know only the site's address and a token."""

import json
import shlex
import sys
from contextlib import contextmanager
from itertools import count

import pytest
from django.core.management import CommandError, call_command
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from blockfall.models import Match
from blockfall.sockets.rechecking import RECHECK_SECONDS
from blockfall.staff import bots
from tests.real_sites import manual
from tests.support.deployment import AS_SHIPPED, MANAGE, Deployment
from tests.support.matches import new_match, new_player
from tests.support.members import new_member, session_cookie
from tests.support.sockets import TIMEOUT, GameSocket
from tests.support.waiting import wait_for
from tests.support.web import WebClient

_numbers = count()


@pytest.fixture
def bot(site):
    row, token = bots.issue(bots.make_bot(f"robo{next(_numbers)}"))
    row.token = token
    return row


@pytest.fixture
def elsewhere(tmp_path):
    """A machine with neither the site's database nor its key."""
    with Deployment(tmp_path, **AS_SHIPPED, no_proxy="*") as machine:
        yield machine


def open_lobby(site, **headers):
    url = f"{site.ws_url}/ws/lobby/"
    return connect(url, additional_headers=headers, open_timeout=TIMEOUT, proxy=None)


def ask(lobby, kind, **keys):
    """Send a request, and stay present until it is refused or becomes a match."""
    lobby.send(json.dumps({"type": kind, **keys}))
    for _ in range(TIMEOUT):
        try:
            while (reply := json.loads(lobby.recv(1)))["type"] not in ("found", "error"):
                pass
            return reply
        except TimeoutError:
            lobby.send('{"type": "ping", "id": 0}')
    raise TimeoutError(kind)


@contextmanager
def game_after(site, user, kind, **keys):
    with open_lobby(site, Cookie=session_cookie(user), Origin=site.url) as lobby:
        match_id = ask(lobby, kind, **keys)["match"]
    with GameSocket(site, match_id, user) as socket:
        socket.expect("state")
        socket.send("ready")
        socket.expect("state", lambda state: state["starts_at"])
        yield socket


def await_placement(socket):
    socket.expect("event", lambda news: news["event"]["type"] == "place")


def test_play_bot_accepts_plays_reconnects_and_ends_when_revoked(site, bot, elsewhere, clock):
    options = ["--url", site.url, "--token", bot.token, "--strength", "expert"]
    program, ann = elsewhere.start("bot", *MANAGE, "play_bot", *options), new_player().user
    with game_after(site, ann, "challenge", name=bot.player.name, rated=False) as socket:
        await_placement(socket)
        clock.freeze()  # However long the restart takes here, no deadline passes.
    match = Match.objects.get(seats__player=bot.player)
    site.server.kill()
    site.server.start()
    with GameSocket(site, match.pk, ann) as socket:
        await_placement(socket)
        socket.send("resign")
        assert socket.expect_end()["ratings"] == [None, None]
    wait_for(lambda: f"Match {match.pk}: won (resignation)" in program.log)

    clock.resume()
    staff = WebClient(site.url)
    staff.log_in(new_member(is_staff=True, is_superuser=True).username)
    with game_after(site, ann, "rematch", match=match.pk):
        staff.submit("/admin/blockfall/bottoken/", action="revoke", _selected_action=bot.pk)
        assert program.popen.wait(RECHECK_SECONDS / 2) == 1
    assert "revoked" in program.log
    assert "Traceback" not in program.log
    assert bot.token not in program.log + site.log
    assert not (elsewhere.folder / "data").exists()


def follow_the_guide(heading, site, bot, machine):
    """Runs the guide's `export`, and then the last command under that heading."""
    export, _ = manual.blocks("sh", "Try the example bot", "bots.md")[0].splitlines()
    [block] = manual.blocks("sh", heading, "bots.md")
    command = block.splitlines()[-1].replace("s://blocks.example.org", site.url[len("http") :])
    program, arguments = command.split(maxsplit=1)
    own = {"blockfall": MANAGE, "python": [sys.executable]}[program]
    lines = [
        f"cd {shlex.quote(str(machine.folder))}",
        manual.adapted(export, {"bfbot_...": bot.token}),
        f"exec {shlex.join(map(str, own))} {arguments}",
    ]
    return machine.start("bot", "sh", "-ec", "\n".join(lines))


def test_the_guides_commands_start_the_example_bot(site, bot, elsewhere):
    follow_the_guide("Try the example bot", site, bot, elsewhere)
    user = new_player().user
    with game_after(site, user, "challenge", name=bot.player.name, rated=False) as socket:
        await_placement(socket)
        socket.send("resign")
        socket.expect_end()


def start_the_manuals_client(site, bot, machine):
    [source] = manual.blocks("python", "Write your own", "bots.md")
    (machine.folder / "bot.py").write_text(source)
    return follow_the_guide("Write your own", site, bot, machine)


def test_the_manuals_client_plays_a_game(site, bot, elsewhere):
    program = start_the_manuals_client(site, bot, elsewhere)
    user = new_player().user
    with game_after(site, user, "challenge", name=bot.player.name, rated=False) as socket:
        assert socket.expect_end()["winner"] == socket.state["you"]
    assert (program.popen.wait(TIMEOUT), program.log) == (0, "top_out\n")


def test_the_game_waits_for_the_manuals_client_and_a_member_who_fall_silent(site, bot, elsewhere):
    program = start_the_manuals_client(site, bot, elsewhere)
    user = new_player().user
    with game_after(site, user, "challenge", name=bot.player.name, rated=False) as socket:
        with program.stalled():
            socket.round_trip()
            socket.expect("stall")
        socket.expect_end()


def test_a_bot_gets_no_rated_game(site, bot):
    ann = new_player()
    with open_lobby(site, Authorization=f"Bearer {bot.token}") as lobby:
        assert ask(lobby, "seek", rated=True)["code"] == "cannot_play"
        assert ask(lobby, "challenge", name=ann.name, rated=True)["code"] == "cannot_play"
    with open_lobby(site, Cookie=session_cookie(ann.user), Origin=site.url) as lobby:
        assert ask(lobby, "challenge", name=bot.player.name, rated=True)["code"] == "unavailable"


def test_a_token_gives_its_own_seat_and_no_other(site, bot):
    headers = {"Authorization": f"Bearer {bot.token}"}
    for match, seat in [(new_match(None, bot.player, rated=False), 1), (new_match(), None)]:
        with GameSocket(site, match.pk, origin=None, headers=headers) as socket:
            assert socket.expect("state")["you"] == seat


def test_a_wrong_token_is_a_403(site, elsewhere):
    with pytest.raises(InvalidStatus, match="403"), open_lobby(site, Authorization="Bearer no"):
        pass
    done = elsewhere.manage("play_bot", "--url", site.url, "--token", "bfbot_no", check=False)
    assert done.returncode == 1
    assert done.stderr == f"CommandError: {site.ws_url}/ws/ refused the token.\n"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"token": "two\nlines"}, "Give the bot's token"),
        ({"token": "t", "url": "localhost:8000"}, "--url must look like"),
        ({"token": "t", "url": "http://127.0.0.1:port/"}, "--url must look like"),
    ],
)
def test_bad_options_are_explained(options, words):
    with pytest.raises(CommandError, match=words):
        call_command("play_bot", **options)
