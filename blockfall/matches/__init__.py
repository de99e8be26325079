"""A match from its making to its stored result, with the game and replay pages.

The way in is `making.make_match`. `log` reads and appends moves, and `interventions` ends a match
from outside. It knows no feature above it.
"""
