"""The one owner of a game's clock. It does no I/O: it is given facts, and gives decisions.

The promise has two halves. Time in which the site could not hear a player never counts against
them, and nobody can stop the clock or void a game by their own doing. docs/stalls.md has the rules.

facts      what the clock is told
contact    what the site knows of its connection to one player
deadlines  when being late next counts, and against whom
clock      the state machine
outages    a game that no room is running: for the sweep, and before a room takes it over

"Game time" here is the app's clock less the match's shift, so it is still a moment since 1970.
"""
