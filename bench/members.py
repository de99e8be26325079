"""Logged-in members in their thousands, made without hashing a password for each."""

from itertools import count

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore

from blockfall.models import Player
from site_config.accounts.models import User

_numbers = count(1)


def logged_in_player():
    """Gives the player, and their cookie."""
    user = User.objects.create_user(f"bench{next(_numbers)}")
    return Player.objects.for_user(user), cookie_of(user)


def cookie_of(user):
    session = SessionStore()
    session[auth.SESSION_KEY] = str(user.pk)
    session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
    session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
    session.create()
    return f"{settings.SESSION_COOKIE_NAME}={session.session_key}"
