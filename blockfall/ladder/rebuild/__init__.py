"""Derives every rating and history from the stored results, while games go on.

`comparing` finds what is wrong, `staging` holds the right rows, `running` puts them in place all
at once, and `queueing` sees to it that a rebuild which was asked for takes place.
"""
