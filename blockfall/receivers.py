"""What the app does when something happens to one of the site's users."""

from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.signals import user_logged_out
from django.dispatch import receiver
from django.http import HttpRequest

from blockfall.services import access


@receiver(user_logged_out)
def close_sockets(request: HttpRequest, user: AbstractBaseUser | None, **kwargs: Any) -> None:
    if user is not None and request.session.session_key:
        access.end_session(user, request.session.session_key)
