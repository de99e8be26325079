from django.urls import path

from blockfall.live import views

# The paths of `blockfall.routing`'s sockets, asked for over plain HTTP.
urlpatterns = [
    path("ws/games/<int:match_id>/", views.probe),
    path("ws/lobby/", views.probe),
]
