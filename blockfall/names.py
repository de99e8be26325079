"""The default ways from the site's user to a public name, and back."""

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import CharField, Q, QuerySet


def from_username(user: AbstractBaseUser) -> str:
    # Where people sign in by mail address, the address must not end up on the leaderboard.
    return str(user.get_username()).partition("@")[0]


def users_named(name: str) -> QuerySet[AbstractBaseUser]:
    """Those whom `PLAYER_NAME` may call so: a column of theirs is the name, or its first word."""
    users, fits = get_user_model(), Q(pk__in=[])
    for field in users._meta.fields:
        if isinstance(field, CharField) and field.name != "password":
            fits |= Q(**{f"{field.name}__istartswith": f"{name}@"})
            for text in {name, name.split()[0]}:
                fits |= Q(**{f"{field.name}__iexact": text})
    return users._default_manager.filter(fits).order_by("pk")
