from django.db import models
from django.utils.translation import gettext_lazy as _


class Heartbeat(models.Model):
    """When a part of the site was last known to run. All its processes share one row."""

    class Part(models.IntegerChoices):
        WEB = 1, _("web processes")
        SWEEP = 2, _("sweep")
        COMPUTER = 3, _("computer player")

    id = models.PositiveSmallIntegerField(_("part"), primary_key=True, choices=Part)
    at = models.DateTimeField(_("last seen"))
    clock_offset = models.BigIntegerField(db_default=0, editable=False)  # As of `at`.

    class Meta:
        verbose_name = _("heartbeat")
        verbose_name_plural = _("heartbeats")

    def __str__(self) -> str:
        return self.get_id_display()


class Outage(models.Model):
    """A span in which no web process could reach the database."""

    began_at = models.DateTimeField(_("began"))
    ended_at = models.DateTimeField(_("ended"), db_index=True)
    # The system's clock was set ahead or the machine was suspended, while a process kept running.
    is_jump = models.BooleanField(db_default=False, editable=False)

    class Meta:
        verbose_name = _("outage")
        verbose_name_plural = _("outages")

    def __str__(self) -> str:
        return f"{self.began_at:%Y-%m-%d %H:%M:%S} ({self.ended_at - self.began_at})"
