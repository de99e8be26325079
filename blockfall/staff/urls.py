from django.urls import path

from blockfall.staff import views

urlpatterns = [
    path("games/<int:match_id>/report/", views.report, name="report"),
]
