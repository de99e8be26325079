from django.db import models

from blockfall import clock
from blockfall.models.player import Player


class Guest(models.Model):
    """Lets the session that names this player act as them."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="guest")
    # A keyed hash, which counts towards `GUESTS_AN_HOUR` and is erased after that hour.
    address = models.CharField(max_length=32, blank=True, db_index=True)
    made_at = models.DateTimeField(default=clock.now)
    # The sweep has no need to look at it before this.
    due_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.player)
