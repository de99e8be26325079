from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from blockfall import clock
from blockfall.models.player import Player


class SentChallenge(models.Model):
    """Counts towards `CHALLENGES_AN_HOUR`, in every process, after the offer itself has gone."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", verbose_name=_("player"))
    at = models.DateTimeField(pgettext_lazy("time of sending", "sent"), default=clock.now)

    class Meta:
        verbose_name = _("sent challenge")
        verbose_name_plural = _("sent challenges")

    def __str__(self) -> str:
        return f"{self.player}: {self.at:%Y-%m-%d %H:%M:%S}"
