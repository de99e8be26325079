"""Importing a module registers its pages. docs/staff.md is their manual."""

from blockfall.admin import history, matches, players

__all__ = ["history", "matches", "players"]
