"""The host's look: the `THEME` setting, its style sheets, and what the template tags share.

The way in is `sheets.for_theme()`. `theme.read()` says what is wrong with a setting.
The tags themselves are in `templatetags/blockfall.py`.
"""
