from django.urls import include, path

from site_config.accounts import views

urlpatterns = [
    # These stand in for allauth's views at the same paths.
    path("signup/", views.SignupView.as_view()),
    path("password/reset/", views.reset_password),
    path("email/", views.email),
    path("", include("allauth.account.urls")),
]
