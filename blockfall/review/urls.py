from django.urls import path

from blockfall.review import views

urlpatterns = [
    path("games/<int:match_id>/review/", views.review, name="review"),
    path("games/<int:match_id>/review/panel/", views.panel, name="review_panel"),
]
