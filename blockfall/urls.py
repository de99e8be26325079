from django.urls import path

from blockfall.views import (
    account,
    blocks,
    check,
    computer,
    controls,
    games,
    lobby,
    metrics,
    players,
    reports,
    rules,
    solo,
)
from blockfall.views.api import endpoints

app_name = "blockfall"

urlpatterns = [
    # Finding a game
    path("", lobby.lobby, name="lobby"),
    path("invites/<str:code>/", lobby.invitation, name="invitation"),
    path("blocks/", blocks.blocked_players, name="blocks"),
    path("blocks/<int:player_id>/add/", blocks.block, name="block"),
    path("blocks/<int:player_id>/remove/", blocks.unblock, name="unblock"),
    path("computer/play/", computer.play, name="play_computer"),
    # Games
    path("games/<int:match_id>/score/", lobby.score, name="running_score"),
    path("games/<int:match_id>/", games.game, name="game"),
    path("games/<int:match_id>/record.json", games.record, name="record"),
    path("games/<int:match_id>/report/", reports.report, name="report"),
    # Alone
    path("solo/", solo.page, name="solo"),
    path("solo/blockfall.html", solo.file, name="solo_file"),
    path("rules/", rules.rules, name="rules"),
    path("check/", check.check, name="check"),
    path("controls/", controls.page, name="controls"),
    path("controls/save/", controls.save, name="save_controls"),
    # Players
    path("leaderboard/", players.leaderboard, name="leaderboard"),
    path("leaderboard/provisional/", players.provisional, name="provisional"),
    path("players/", players.search, name="find_player"),
    path("players/<str:name>/", players.profile, name="player"),
    path("me/", players.me, name="me"),
    path("me/games.ndjson", account.download_games, name="download_games"),
    path("me/close/", account.close, name="close_account"),
    path("me/closed/", account.closed, name="account_closed"),
    # For programs
    path("metrics", metrics.metrics, name="metrics"),
    path("api/", endpoints.index, name="api"),
    path("api/games/", endpoints.games, name="api_games"),
    path("api/games/<int:match_id>/", endpoints.game, name="api_game"),
    path("api/leaderboard/", endpoints.leaderboard, name="api_leaderboard"),
    path("api/players/", endpoints.players, name="api_players"),
    path("api/players/<str:name>/", endpoints.player, name="api_player"),
    path("api/players/<str:name>/ratings/", endpoints.ratings, name="api_ratings"),
]
