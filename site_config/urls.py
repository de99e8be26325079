from django.contrib import admin
from django.urls import include, path

from site_config import views

urlpatterns = [
    path("accounts/", include("allauth.account.urls")),
    path("admin/", admin.site.urls),
    path("healthz", views.health),
    path("robots.txt", views.robots),
]
