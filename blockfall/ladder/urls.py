from django.urls import path

from blockfall.ladder import views

urlpatterns = [
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("leaderboard/provisional/", views.provisional, name="provisional"),
]
