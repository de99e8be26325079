"""Lawful games worked out beforehand, as the frames to send and when."""

import json
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, islice
from random import Random
from typing import NamedTuple

from blockfall.rules.events import Hold
from blockfall.rules.game import Game
from blockfall.rules.seed import Seed
from tests.support.games import Style, choose_move, random_seed

PIECE_MS = 500
LONGEST_SECONDS = 45
STYLE = Style(holds=0.15, lag=0, builds_fours=False)


class Frame(NamedTuple):
    at: float  # Seconds into the game.
    seat: int
    text: str
    is_placement: bool


@dataclass(frozen=True)
class Script:
    seed: Seed
    frames: list[Frame]
    lines_sent: int


@cache
def scripts(poses=True):
    if not poses:
        return [replace(each, frames=_without_poses(each.frames)) for each in scripts()]
    return list(islice(filter(None, map(_script, count())), 12))


def _without_poses(frames):
    return [frame for frame in frames if '"type":"pose"' not in frame.text]


def _script(number):
    """The seats take turns, a quarter of a second apart. None if one of them tops out."""
    rng, game, frames = Random(number), Game.new(random_seed(number)), []

    def add(t, seat, kind, **fields):
        player = game.players[seat]
        # The site ignores `seat`. With it, all three servers' answers can be told apart alike.
        message = {"seat": seat, "type": kind, "n": player.pieces, "stack": player.stack.checksum}
        text = json.dumps(message | fields, separators=(",", ":"))
        frames.append(Frame(t / 1000, seat, text, kind == "place"))

    for turn in range(2 * LONGEST_SECONDS * 1000 // PIECE_MS):
        seat, t = turn % 2, PIECE_MS + turn * PIECE_MS // 2
        move = choose_move(rng, STYLE, game, seat, t)
        if isinstance(move, Hold):
            add(t - 420, seat, "hold")
            game = game.apply(move)
            if game.someone_is_out:
                return None
            move = choose_move(rng, STYLE, game, seat, t)
        above = move.pose._replace(y=0)
        on_the_way = above if game.players[seat].stack.fits(move.piece, above) else move.pose
        add(t - 330, seat, "pose", piece=move.piece, **on_the_way._asdict())
        add(t - 160, seat, "pose", piece=move.piece, **move.pose._asdict())
        add(t, seat, "place", piece=move.piece, **move.pose._asdict(), keys=3, seen=move.seen)
        game = game.apply(move)
        if game.someone_is_out:
            return None
    lines_sent = sum(player.sent for player in game.players)
    return Script(game.seed, sorted(frames), lines_sent) if lines_sent else None
