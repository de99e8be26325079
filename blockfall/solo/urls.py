from django.urls import path

from blockfall.solo import views

urlpatterns = [
    path("solo/", views.page, name="solo"),
    path("solo/blockfall.html", views.file, name="solo_file"),
]
