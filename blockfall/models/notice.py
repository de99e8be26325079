from datetime import timedelta
from typing import Self

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from blockfall import clock
from blockfall.models.audit_entry import AuditEntry
from blockfall.models.player import Player

REBUILD_IS_NEWS_FOR = timedelta(days=30)


class NoticeQuerySet(models.QuerySet["Notice"]):
    def current(self) -> Self:
        return self.exclude(entry=None, created_at__lt=clock.now() - REBUILD_IS_NEWS_FOR)

    def unread(self) -> Self:
        return self.current().filter(is_read=False)

    def mark_read(self) -> list[int]:
        """Gives the ids of those that were unread."""
        if ids := list(self.unread().values_list("pk", flat=True)):
            self.filter(pk__lte=max(ids), is_read=False).update(is_read=True)
        return ids


class Notice(models.Model):
    """Tells a player what staff did that touches them or, with no entry, what a rebuild did."""

    player = models.ForeignKey(Player, models.CASCADE, "notices", verbose_name=_("player"))
    created_at = models.DateTimeField(_("time"), default=clock.now)
    entry = models.ForeignKey(AuditEntry, models.PROTECT, "notices", null=True, blank=True)
    # How many of the player's games a cheat mark, or its lifting, changed.
    games = models.PositiveIntegerField(_("games"), null=True, blank=True)
    before = models.FloatField(_("before"), null=True, blank=True)
    after = models.FloatField(_("after"), null=True, blank=True)
    is_read = models.BooleanField(
        pgettext_lazy("a notice", "read"), default=False, db_default=False
    )

    objects = NoticeQuerySet.as_manager()

    class Meta:
        verbose_name = _("notice")
        verbose_name_plural = _("notices")
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.entry or _("rating recomputed"))
