"""The host's look: the `THEME` setting, and the style sheets that carry it.

The way in is `sheets.for_theme()`. `theme.read()` says what is wrong with a setting.
"""
