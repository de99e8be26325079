from django.urls import path

from blockfall.matches import views

urlpatterns = [
    path("games/<int:match_id>/", views.game, name="game"),
    path("games/<int:match_id>/record.json", views.record, name="record"),
]
