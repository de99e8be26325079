"""How far the background work has come. Each of these tables has one row."""

from typing import ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from blockfall.models.uptime import Heartbeat

ONLY_ROW = 1


class RatingRebuildManager(models.Manager["RatingRebuild"]):
    def current(self) -> "RatingRebuild":
        return self.filter(pk=ONLY_ROW).first() or RatingRebuild(pk=ONLY_ROW)

    def lock(self) -> "RatingRebuild":
        """Take this before any player, and before changing which games count for ratings."""
        return self.select_for_update().get_or_create(pk=ONLY_ROW)[0]


class RatingRebuild(models.Model):
    """The request for a rebuild. It commits with its cause, so no lost task can lose it."""

    # Rises whenever a finished game starts or stops counting.
    version = models.PositiveIntegerField(default=0)
    wanted_since = models.DateTimeField(null=True, blank=True)
    # The worker that is on it renews this, so a killed one lets go.
    leased_until = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[RatingRebuildManager] = RatingRebuildManager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Ratings, version {self.version}"


class Screening(models.Model):
    """Every match up to `reached` has been screened for fair play, but for the `unfinished`."""

    reached = models.PositiveBigIntegerField(default=0)
    unfinished = models.JSONField(default=list)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Screened up to match {self.reached}"


class Overview(Heartbeat):
    """Gives the admin's overview a place in the index, and a permission."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = _("overview")
        default_permissions = ["view"]
