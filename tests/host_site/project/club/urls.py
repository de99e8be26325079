from django.contrib import admin
from django.contrib.auth.views import LoginView
from django.urls import include, path

urlpatterns = [
    path("office/", admin.site.urls),
    path("sign-in/", LoginView.as_view(), name="sign-in"),
]

urlpatterns += [path("blocks/", include("blockfall.urls"))]
