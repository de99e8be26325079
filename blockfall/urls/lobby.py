from django.urls import path

from blockfall.views import blocks, lobby

urlpatterns = [
    path("", lobby.lobby, name="lobby"),
    path("invites/<str:code>/", lobby.invitation, name="invitation"),
    path("games/<int:match_id>/score/", lobby.score, name="running_score"),
    path("blocks/", blocks.blocked_players, name="blocks"),
    path("blocks/<int:player_id>/add/", blocks.block, name="block"),
    path("blocks/<int:player_id>/remove/", blocks.unblock, name="unblock"),
]
