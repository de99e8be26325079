from django.urls import path

from blockfall.views import games, metrics

urlpatterns = [
    path("games/<int:match_id>/", games.game, name="game"),
    path("games/<int:match_id>/record.json", games.record, name="record"),
    path("metrics", metrics.metrics, name="metrics"),
]
