from django.urls import path

from blockfall.views import check, rules

urlpatterns = [
    path("rules/", rules.rules, name="rules"),
    path("check/", check.check, name="check"),
]
