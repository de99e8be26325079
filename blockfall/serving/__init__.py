"""Runs a site in one process: daphne with limits that suit a game, the tasks and the computer.

The ways in are `blockfall.asgi` and the command `run_blockfall`.
"""
