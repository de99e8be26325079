from typing import ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

# ASCII only: a name goes into URLs, and must not pass for another with look-alike letters.
NAME_VALIDATORS = [
    RegexValidator(
        r"\A[A-Za-z0-9][A-Za-z0-9_-]*\Z",
        _("Use the letters A to Z, digits, _ and -, and start with a letter or a digit."),
    )
]


class AccountManager(UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        """In any case, as names are unique. `createsuperuser` asks here whether one is taken."""
        return self.get(username__iexact=username)


class User(AbstractUser):
    username = models.CharField(
        pgettext_lazy("account", "username"),
        max_length=20,
        unique=True,
        validators=NAME_VALIDATORS,
        help_text=_("Up to 20 letters, digits, _ and -. Other players see it."),
        error_messages={"unique": _("That name is taken.")},
    )
    # Part of each reset link's signature, and changed by the next one.
    reset_key = models.CharField(max_length=64, default="", db_default="", editable=False)

    objects: ClassVar[AccountManager] = AccountManager()

    class Meta:
        verbose_name = _("account")
        verbose_name_plural = _("accounts")
        permissions = [("issue_reset_link", "Can issue a password reset link")]
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="accounts_name_unique_in_any_case",
                violation_error_message=_("That name is taken."),
            )
        ]
