"""What the app does when something happens to one of the site's users."""

from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.http import HttpRequest

from blockfall.live import access
from blockfall.players import closing


@receiver(user_logged_out)
def close_sockets(request: HttpRequest, user: AbstractBaseUser | None, **kwargs: Any) -> None:
    if user is not None and request.session.session_key:
        access.end_session(user, request.session.session_key)


def close_player(instance: AbstractBaseUser, **kwargs: Any) -> None:
    closing.close_player_of(instance)


# A proxy of the user model sends the signal under its own name.
for model in apps.get_models():
    if model._meta.concrete_model is get_user_model()._meta.concrete_model:
        pre_delete.connect(close_player, sender=model)
