"""Runs in botris-interface's own environment: cases on standard input, times on the output."""

import json
import sys
import time

from botris.engine import Move, Piece, TetrisGame, generate_moves
from botris.engine.utils import create_piece, place_piece

WIDTH, HEIGHT = 10, 20


def board_of(rows):
    """Its boards grow upwards, and end at the highest filled row."""
    return [[None if c == "." else c for c in row] for row in reversed(rows) if row.strip(".")]


def measure(case):
    board, piece = board_of(case["before"]), Piece.from_str(case["piece"])
    began = time.perf_counter()
    moves = generate_moves(board, piece, None, HEIGHT, WIDTH)
    listing = time.perf_counter() - began

    wanted = board_of(case["filled"])
    routes = [route for at, route in moves.items() if place_piece(board, at, WIDTH) == wanted]
    if not routes:
        return None  # Its turns differ, so a few of our placements are closed to it.
    inputs = min(routes, key=len)
    inputs = [*(inputs[:-1] if inputs[-1:] == [Move.sonic_drop] else inputs), Move.hard_drop]
    times = []
    for _ in range(5):
        game = TetrisGame()
        game.board, game.current = board_of(case["before"]), create_piece(piece, HEIGHT, WIDTH)
        began = time.perf_counter()
        for move in inputs:
            game.execute_move(move)
        times.append(time.perf_counter() - began)
    return {"placing": min(times), "listing": listing}


json.dump([measure(case) for case in json.load(sys.stdin)], sys.stdout)
