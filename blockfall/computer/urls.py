from django.urls import path

from blockfall.computer import views

urlpatterns = [
    path("computer/play/", views.play, name="play_computer"),
]
