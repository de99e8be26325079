from django.urls import path

from blockfall.views import account, players
from blockfall.views.api import endpoints

urlpatterns = [
    path("leaderboard/", players.leaderboard, name="leaderboard"),
    path("leaderboard/provisional/", players.provisional, name="provisional"),
    path("players/", players.search, name="find_player"),
    path("players/<str:name>/", players.profile, name="player"),
    path("me/", players.me, name="me"),
    path("me/games.ndjson", account.download_games, name="download_games"),
    path("me/close/", account.close, name="close_account"),
    path("me/closed/", account.closed, name="account_closed"),
    path("api/", endpoints.index, name="api"),
    path("api/games/", endpoints.games, name="api_games"),
    path("api/games/<int:match_id>/", endpoints.game, name="api_game"),
    path("api/leaderboard/", endpoints.leaderboard, name="api_leaderboard"),
    path("api/players/", endpoints.players, name="api_players"),
    path("api/players/<str:name>/", endpoints.player, name="api_player"),
    path("api/players/<str:name>/ratings/", endpoints.ratings, name="api_ratings"),
]
