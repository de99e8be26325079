"""A live, rated duel of falling blocks."""

from blockfall import old_paths

old_paths.install()
