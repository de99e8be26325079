from django.urls import path

from blockfall.views import computer

urlpatterns = [path("computer/play/", computer.play, name="play_computer")]
