"""A member's keys and handling: the controls page, and the copy kept with the account.

The way in is `storage.controls_of`, which any page with a board passes to its script.
"""
