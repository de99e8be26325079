from django.urls import path

from blockfall.controls import views

urlpatterns = [
    path("controls/", views.page, name="controls"),
    path("controls/stored/", views.stored, name="stored_controls"),
    path("controls/save/", views.save, name="save_controls"),
]
