"""What programs read: the JSON API of docs/api.md, and a member's download of their games.

The way in is `urls`; `endpoints` has the views. `documents` decides what is published.
"""
