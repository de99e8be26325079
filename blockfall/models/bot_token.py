from django.db import models
from django.utils.translation import gettext_lazy as _

from blockfall import clock
from blockfall.models.player import Player


class BotToken(models.Model):
    """Lets a program play as a bot account. The token itself is never stored."""

    player = models.ForeignKey(
        Player, models.CASCADE, related_name="bot_tokens", verbose_name=_("bot")
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    # Enough for staff to tell two tokens apart, and far too little to guess the rest.
    hint = models.CharField(_("begins with"), max_length=12, editable=False)
    created_at = models.DateTimeField(_("made"), default=clock.now, editable=False)
    revoked_at = models.DateTimeField(_("revoked"), null=True, editable=False)

    class Meta:
        verbose_name = _("bot token")
        verbose_name_plural = _("bot tokens")

    def __str__(self) -> str:
        return f"{self.player} ({self.hint}…)"
