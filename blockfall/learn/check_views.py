from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from blockfall.controls.storage import controls_of


@require_safe
def check(request: HttpRequest) -> HttpResponse:
    """The file is checked in the browser, which asks the API for the site's own record."""
    return render(request, "blockfall/learn/check.html", {"controls": controls_of(request.user)})
