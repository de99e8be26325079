"""Password reset links, of which only an account's newest works."""

import secrets

from allauth.account.forms import EmailAwarePasswordResetTokenGenerator

from site_config.accounts.models import User


class TokenGenerator(EmailAwarePasswordResetTokenGenerator):
    def make_token(self, user: User, form_key: str = "") -> str:
        """A form that is sent twice has one `form_key`, and does not end its own first link."""
        if not is_repeat(user, form_key):
            user.reset_key = f"{form_key}:{secrets.token_hex(8)}"
            User.objects.filter(pk=user.pk).update(reset_key=user.reset_key)
        return str(super().make_token(user))

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}{user.reset_key}"


def is_repeat(user: User, form_key: str) -> bool:
    return bool(form_key) and user.reset_key.startswith(f"{form_key}:")


token_generator = TokenGenerator()
