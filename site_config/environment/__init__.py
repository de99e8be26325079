"""Turns environment variables into settings, and refuses by name one that cannot work.

`variables` reads plain values; `address`, `stores` and `mail` read the URLs.
"""
