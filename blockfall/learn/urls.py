from django.urls import path

from blockfall.learn import check_views, views

urlpatterns = [
    path("rules/", views.rules, name="rules"),
    path("check/", check_views.check, name="check"),
]
