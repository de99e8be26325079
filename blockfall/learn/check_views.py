from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from blockfall.controls.storage import controls_of


@require_safe
def check(request: HttpRequest) -> HttpResponse:
    """The record is checked in the browser, and never uploaded."""
    return render(request, "blockfall/learn/check.html", {"controls": controls_of(request.user)})
