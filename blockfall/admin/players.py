from django.contrib import admin

from blockfall.admin.read_only import ReadOnlyAdmin
from blockfall.models import Player


@admin.register(Player)
class PlayerAdmin(ReadOnlyAdmin):
    list_display = ("name", "kind", "shown_rating", "rated_games", "joined_at")
    search_fields = ("name",)
    ordering = ("-id",)
    exclude = ("controls",)
