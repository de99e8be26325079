from django.db import models

from blockfall import clock
from blockfall.models.offer import Offer
from blockfall.models.player import Player


class Confirmation(models.Model):
    """One player's side of a game that is made once both have said that they are there."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="+")
    opponent = models.ForeignKey(Player, models.CASCADE, related_name="+")
    # The player's own offer, or the one that they accepted. It may be deleted without a look at
    # this table, by an older release too, and is then read as None.
    offer = models.ForeignKey(
        Offer, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    created_at = models.DateTimeField(default=clock.now)
    # Null unless the player is being asked.
    answer_by = models.DateTimeField(null=True)
    # The latest yes, and the socket that gave it.
    confirmed_at = models.DateTimeField(null=True)
    socket = models.CharField(max_length=16, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.player_id} against {self.opponent_id}"
