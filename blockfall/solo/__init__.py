"""The game for one, as a page and as a file to keep. It runs in the browser alone.

The way in is `urls`.
"""
