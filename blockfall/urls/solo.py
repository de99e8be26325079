from django.urls import path

from blockfall.views import solo

urlpatterns = [
    path("solo/", solo.page, name="solo"),
    path("solo/blockfall.html", solo.file, name="solo_file"),
]
