"""The default way to get a member's public name from the site's user."""

from django.contrib.auth.base_user import AbstractBaseUser


def from_username(user: AbstractBaseUser) -> str:
    # Where people sign in by mail address, the address must not end up on the leaderboard.
    return str(user.get_username()).partition("@")[0]
