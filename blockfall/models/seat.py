from django.db import models
from django.utils.translation import gettext_lazy as _

from blockfall.models.match import Match
from blockfall.models.player import Player


class Seat(models.Model):
    match = models.ForeignKey(
        Match, models.CASCADE, related_name="seats", db_index=False, verbose_name=_("match")
    )
    number = models.PositiveSmallIntegerField(_("seat"))
    player = models.ForeignKey(
        Player, models.PROTECT, related_name="seats", db_index=False, verbose_name=_("player")
    )
    # Keeps the player out of other matches until this one ends. The computer is never engaged.
    engaged = models.BooleanField(_("engaged"))

    # The socket that holds the seat. Its process renews the lease, so a killed one lets go.
    socket = models.CharField(max_length=16, blank=True, editable=False)
    leased_until = models.DateTimeField(null=True, editable=False)
    # When that process last said that it could hear the socket.
    heard_at = models.DateTimeField(null=True, editable=False)
    # `heard_at` less the game time then, and `clock.offset_ms()` when the socket took the seat.
    heard_shift = models.BigIntegerField(null=True, db_default=None, editable=False)
    clock_offset = models.BigIntegerField(null=True, db_default=None, editable=False)
    # When the player last spoke, by the game's clock, if their connection is silent or was cut.
    quiet_since = models.BigIntegerField(null=True, db_default=None, editable=False)
    last_pose = models.JSONField(null=True, editable=False)
    # The phrases that the player has sent, each as [moment, key].
    said = models.JSONField(null=True, editable=False)

    # Copied from the log when the match ends. The score is 1, 0.5 or 0; null with no result.
    score = models.FloatField(_("score"), null=True, blank=True)
    pieces = models.PositiveSmallIntegerField(_("pieces"), default=0)
    rows = models.PositiveSmallIntegerField(_("rows"), default=0)
    sent = models.PositiveSmallIntegerField(_("lines sent"), default=0)
    keys = models.PositiveIntegerField(_("key presses"), default=0)

    class Meta:
        verbose_name = _("seat")
        verbose_name_plural = _("seats")
        ordering = ["match_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["match", "number"], name="blockfall_seat_number"),
            models.UniqueConstraint(fields=["player", "match"], name="blockfall_seat_player"),
            models.UniqueConstraint(
                fields=["player"], condition=models.Q(engaged=True), name="blockfall_one_match"
            ),
        ]

    def __str__(self) -> str:
        return _("Seat %(seat)s of match %(id)s") % {"seat": self.number, "id": self.match_id}
