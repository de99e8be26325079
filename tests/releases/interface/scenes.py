"""What is said on each socket when a release is kept. Tests play the transcripts, not these."""

from random import Random

from blockfall.rules.game import Game
from blockfall.rules.pieces import spawn_pose
from blockfall.rules.seed import Seed
from blockfall.rules.timing import COUNTDOWN_MS, GRACE_MS, budget_ms
from tests.releases.interface.transcripts import Conversation
from tests.support.games import Style, choose_move
from tests.support.sockets import SEED

LOBBY = "/ws/lobby/"
SEATED = ("left", "right")


def read_game_socket(stage):
    path = f"/ws/games/{stage.match.pk}/"
    with Conversation(stage, in_order=True) as talk:
        talk.open("lost", "/ws/games/999/")
        talk.closed("lost", 4404)
        for who in (*SEATED, "watcher"):
            talk.open(who, path)
            talk.hear(who, {"type": "state"})
        talk.hear("left", {"type": "presence", "connected": [True, True]})
        _ask(talk, "watcher", {"type": "ping", "id": 7}, "pong")
        _ask(talk, "watcher", {"type": "ready"}, "error")
        _ask(talk, "left", {"type": "nonsense"}, "error")
        _ask(talk, "left", {"type": "ready"}, "state", ready=[True, False])
        _ask(talk, "left", {"type": "ready"}, "error")
        _ask(talk, "right", {"type": "ready"}, "state", ready=[True, True])
        talk.wait(COUNTDOWN_MS)
        _play_until_garbage(talk)

        talk.open("right/again", f"{path}?page=0123abcd")
        talk.hear("right/again", {"type": "state"})
        talk.closed("right", 4000)
        talk.open("flooder", path)
        _ask(talk, "flooder", {"type": "ping", "id": 0, "padding": "." * 4096}, "limit")
        talk.closed("flooder", 4429)
        talk.wait(budget_ms(1) + GRACE_MS)
        talk.hear("left", {"type": "event", "event": {"type": "drop", "seat": 0}})
        talk.send("right/again", {"type": "resign"})
        for who in ("left", "watcher"):
            talk.hear(who, {"type": "state", "end": {}})
            talk.closed(who, 1000)
        return talk.steps


def _play_until_garbage(talk):
    game, rng, style = Game.new(Seed(SEED)), Random(0), Style(holds=0, builds_fours=False)
    first = game.players[1]
    about = {"n": 0, "stack": first.stack.checksum}
    in_the_air = {**about, "piece": first.piece, **spawn_pose(first.piece)._asdict()}
    talk.send("right", {"type": "pose", **in_the_air})
    talk.hear("left", {"type": "pose"})
    _ask(talk, "right", {"type": "place", **in_the_air, "keys": 1, "seen": 0}, "error")
    _ask(talk, "right", {"type": "hold", **about}, "event")
    talk.hear("watcher", {"type": "event"})
    _ask(talk, "right", {"type": "hold", **about}, "error")

    t = 0
    while not game.players[1].received:
        talk.wait(50)
        t += 50
        player, move = game.players[0], choose_move(rng, style, game, 0, t)
        place = {"type": "place", "n": player.pieces, "stack": player.stack.checksum}
        place |= {"piece": move.piece, **move.pose._asdict(), "keys": move.keys, "seen": 0}
        news = _ask(talk, "left", place, "event", event={"seat": 0})
        game = game.apply(move)
    talk.hear("right", {"type": "event", "seq": news["seq"]})
    _ask(talk, "left", place, "error")


def read_lobby_socket(stage):
    with Conversation(stage, in_order=False) as talk:
        for who in ("visitor", "host", "guest"):
            talk.open(who, LOBBY)
            talk.hear(who, {"type": "hello"})
        talk.hear("host", {"type": "state"})
        _ask(talk, "visitor", {"type": "ping", "id": 7}, "pong")
        _ask(talk, "visitor", {"type": "seek", "rated": True}, "error")
        _ask(talk, "visitor", {"type": "watch"}, "board")
        for _ in range(2):
            talk.hear("visitor", {"type": "board"})
        _ask(talk, "host", {"type": "nonsense"}, "error")
        _ask(talk, "host", {"type": "challenge", "name": "nobody", "rated": True}, "error")
        _ask(talk, "host", {"type": "challenge", "name": "example-bot", "rated": True}, "error")
        _ask(talk, "host", {"type": "rematch", "match": 1}, "error")
        _ask(talk, "host", {"type": "join", "code": "none"}, "error")
        _ask(talk, "host", {"type": "seek", "rated": True}, "state", offer={"kind": "seek"})
        _ask(talk, "host", {"type": "cancel"}, "state", offer=None)
        _ask(talk, "host", {"type": "invite", "rated": False}, "state", offer={"kind": "invite"})

        talk.send("guest", {"type": "decline", "offer": _challenge(talk, rated=False)})
        talk.hear("host", {"type": "state", "offer": {"status": "declined"}})
        accept = {"type": "accept", "offer": _challenge(talk, rated=True)}
        match_id = _ask(talk, "guest", accept, "found")["match"]
        talk.hear("host", {"type": "found"})
        talk.hear("host", {"type": "state", "match": match_id})
        _ask(talk, "host", {"type": "seek", "rated": True}, "error")
        return talk.steps


def _challenge(talk, *, rated):
    challenge = {"type": "challenge", "name": "guest", "rated": rated}
    _ask(talk, "host", challenge, "state", offer={"kind": "challenge", "rated": rated})
    state = talk.hear("guest", {"type": "state", "challenges": [{"rated": rated}]})
    return state["challenges"][0]["id"]


def _ask(talk, who, message, answer, **keys):
    talk.send(who, message)
    return talk.hear(who, {"type": answer, **keys})
