"""Play with nothing at stake: any position, a member's puzzles, and drills against the clock.

The games run in the browser. The way in is `urls`.
"""
