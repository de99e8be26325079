from typing import Any

from allauth.account import views as allauth
from django.conf import settings
from django.db import IntegrityError
from django.forms import Form
from django.http import Http404, HttpRequest
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from site_config.accounts import mail


class SignupView(allauth.SignupView):
    def form_valid(self, form: Form) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:  # Two requests asked for one name at the same moment.
            form.add_error("username", _("That name is taken."))
            return self.form_invalid(form)


def reset_password(request: HttpRequest) -> Any:
    if not settings.SENDS_MAIL:
        return render(request, "account/password_reset_by_staff.html")
    response = allauth.password_reset(request)
    # allauth would go on to a page that says that the mail is on its way.
    return redirect(request.get_full_path()) if mail.has_failed(request) else response


def email(request: HttpRequest) -> Any:
    if not settings.SENDS_MAIL:
        raise Http404
    return allauth.email(request)
