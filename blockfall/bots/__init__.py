"""How the computer plays. No Django and no I/O; chance comes from a source that is passed in.

sight       what a player is shown, which is all that the rest may know
strengths   the opponents on offer, as numbers
outlook     a stack as bits, for trying moves on
appraisal   how good a stack is
choosing    where the piece should go, or whether to hold it
steering    the key presses that take it there
planning    all of that against the clock: what to send, and when
"""
