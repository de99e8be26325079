from collections.abc import Collection
from typing import ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from blockfall.models.player import Player


class BlockManager(models.Manager["Block"]):
    def between(self, first: Player, second: Player) -> "models.QuerySet[Block]":
        return self.filter(player__in=[first, second], blocked__in=[first, second])

    def kept_apart(self, player_ids: Collection[int]) -> set[frozenset[int]]:
        """Every pair with one of these players in it, whichever of the two did the blocking."""
        found = self.filter(models.Q(player__in=player_ids) | models.Q(blocked__in=player_ids))
        return {frozenset(pair) for pair in found.values_list("player", "blocked")}


class Block(models.Model):
    """Keeps two players from being paired, and from challenging each other."""

    player = models.ForeignKey(
        Player, models.CASCADE, related_name="blocks", db_index=False, verbose_name=_("player")
    )
    blocked = models.ForeignKey(
        Player, models.CASCADE, related_name="+", verbose_name=_("blocked player")
    )

    objects: ClassVar[BlockManager] = BlockManager()

    class Meta:
        verbose_name = pgettext_lazy("of a player", "block")
        verbose_name_plural = _("blocks")
        constraints = [
            models.UniqueConstraint(fields=["player", "blocked"], name="blockfall_block_once")
        ]

    def __str__(self) -> str:
        return _("%(player)s blocks %(other)s") % {"player": self.player, "other": self.blocked}
