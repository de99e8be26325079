from django.urls import path

from blockfall.tv import views

urlpatterns = [
    path("tv/", views.tv, name="tv"),
    path("tv/programme/", views.programme, name="tv_programme"),
]
