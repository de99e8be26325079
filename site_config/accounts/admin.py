import logging

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext_lazy as _

from site_config.accounts.mail import public_link
from site_config.accounts.models import User

logger = logging.getLogger(__name__)


class ResetLinkForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        max_length=200,
        help_text=_("How do you know that the member asked for it? This is kept in the history."),
        widget=forms.TextInput(attrs={"class": "vTextField"}),
    )


@admin.register(User)
class AccountAdmin(UserAdmin):  # type: ignore[type-arg]
    list_display = ("username", "email", "date_joined", "last_login", "is_active", "is_staff")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.reset_link_view)
        own = path("<int:pk>/reset-link/", view, name="accounts_user_reset_link")
        return [own, *super().get_urls()]

    def reset_link_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not request.user.has_perm("accounts.issue_reset_link"):
            raise PermissionDenied
        account = get_object_or_404(User, pk=pk)
        # Whoever holds the link holds the account, and with it the account's powers.
        if (account.is_staff or account.is_superuser) and not request.user.is_superuser:
            raise PermissionDenied
        form = ResetLinkForm(request.POST if request.method == "POST" else None)
        context = {
            **self.admin_site.each_context(request),
            "title": _("Password reset link"),
            "account": account,
            "form": form,
            "hours": settings.PASSWORD_RESET_TIMEOUT // 3600,
        }
        if form.is_valid():
            reason = form.cleaned_data["reason"]
            self.log_change(request, account, f"Issued a password reset link: {reason}")
            logger.info("%s issued a password reset link for %s", request.user, account)
            context["link"] = public_link(request.build_absolute_uri(_reset_path(account)))
        return render(request, "admin/accounts/user/reset_link.html", context)


def _reset_path(account: User) -> str:
    key = default_token_generator.make_token(account)
    return reverse("account_reset_password_from_key", args=[user_pk_to_url_str(account), key])
