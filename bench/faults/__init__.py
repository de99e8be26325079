"""Keeps games going while the site is broken in every way that it promises to survive."""
