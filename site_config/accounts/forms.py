from typing import Any

from allauth.account import forms as allauth
from django.utils.translation import gettext_lazy as _

from site_config.accounts.models import User

NAME_INPUT = {"autofocus": True, "autocapitalize": "none", "spellcheck": "false"}
PASSWORD_HELP = _("At least 8 characters, and hard to guess.")


class LoginForm(allauth.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].widget.attrs.update(NAME_INPUT)


class SignupForm(allauth.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs.update(NAME_INPUT)
        self.fields["username"].help_text = User._meta.get_field("username").help_text
        self.fields["password1"].help_text = PASSWORD_HELP
        if "email" in self.fields:
            self.fields["email"].help_text = _("Used only to reset a forgotten password.")
