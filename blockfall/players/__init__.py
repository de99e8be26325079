"""Who plays: profiles, the search by name, and the closing of an account.

The ways in are `figures`, for what a player's games add up to, and `closing.close_account`.
"""
