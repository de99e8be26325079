"""A match from its making to its stored result, with the game and replay pages.

It knows no feature above it. Those come in by three doors:

terms    what kind of game `making.make_match` is to make, if `eligibility` and the `gate` agree
calls    who is wanted at which match, for the pages that they have open
results  what the matches came to

`log` reads and appends moves, and `interventions` ends a match from outside.
"""
