"""The JavaScript rules agree with the Python ones."""

import json
from importlib import import_module
from random import Random

from blockfall.rules.moves import is_legal_placement, legal_placements
from blockfall.rules.pieces import PIECES, Pose
from tests.rules.boards import random_stack
from tests.support.games import Style, random_game
from tests.support.twin import ask_javascript

SAME_FIELDS = ["piece", "appeared_at", "hold", "hold_used", "pieces", "rows", "sent", "keys"]
SAME_FIELDS += ["after_four", "received", "seen", "out_at"]


def as_in_javascript(player):
    return {field: getattr(player, field) for field in SAME_FIELDS} | {
        "stack": player.stack.checksum,
        "incoming": [batch._asdict() for batch in player.incoming],
        "pose": None,
    }


def test_both_players_are_the_same_after_every_event_of_random_games():
    careful = [Style(builds_fours=False, holds=0)] * 2
    games = [random_game(number) for number in range(40)] + [random_game(8, styles=careful)]
    assert {"top_out", "abandoned", "piece_limit"} <= {game.outcome.reason for game in games}
    answers = ask_javascript("states", [game.record() for game in games])
    for game, states in zip(games, answers, strict=True):
        for state, players in zip(game.states, states, strict=True):
            assert players == [as_in_javascript(player) for player in state.players]


def test_the_same_placements_are_legal():
    rng = Random(3)
    cases = [(random_stack(rng), piece) for piece in PIECES for _ in range(150)]
    answers = ask_javascript("placements", [[stack.rows, piece] for stack, piece in cases])
    for (stack, piece), poses in zip(cases, answers, strict=True):
        assert sorted(map(tuple, poses)) == sorted(legal_placements(stack, piece)), stack


def test_the_same_resting_poses_are_out_of_reach():
    rng = Random(4)
    cases = []
    while len(cases) < 2000:
        stack, piece = random_stack(rng), rng.choice(PIECES)
        pose = Pose(rng.randint(-2, 8), rng.randrange(19), rng.randrange(4))
        if stack.fits(piece, pose):
            cases.append((stack, piece, stack.landing(piece, pose)))
    answers = ask_javascript("isLegal", [[stack.rows, piece, pose] for stack, piece, pose in cases])
    assert answers == [is_legal_placement(*case) for case in cases]
    assert answers.count(False) > 100


def test_the_figures_are_the_same():
    names = ["rules/timing", "rules/garbage", "rules/moves", "rules/player", "record/files"]
    names += ["record/downloads"]
    for name, constants in zip(names, ask_javascript("constants", names), strict=True):
        module = import_module(f"blockfall.{name.replace('/', '.')}")
        assert constants
        assert constants == json.loads(json.dumps({key: getattr(module, key) for key in constants}))
