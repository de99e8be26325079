from django.urls import path

from blockfall.lobby import block_views, views

urlpatterns = [
    path("", views.lobby, name="lobby"),
    path("invites/<str:code>/", views.invitation, name="invitation"),
    path("blocks/", block_views.blocked_players, name="blocks"),
    path("blocks/<int:player_id>/add/", block_views.block, name="block"),
    path("blocks/<int:player_id>/remove/", block_views.unblock, name="unblock"),
    path("games/<int:match_id>/score/", views.score, name="running_score"),
]
