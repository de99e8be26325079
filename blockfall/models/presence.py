from django.db import models

from blockfall.models.player import Player


class LobbyProcess(models.Model):
    """A web process that has members' pages. Its one lease stands for all of them."""

    id = models.CharField(primary_key=True, max_length=16)
    leased_until = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.id


class Presence(models.Model):
    """The player has a page open in this process."""

    process = models.ForeignKey(LobbyProcess, models.CASCADE, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["player", "process"], name="blockfall_one_presence")
        ]

    def __str__(self) -> str:
        return f"{self.player_id} in {self.process_id}"
