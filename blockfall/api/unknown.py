"""Answers in JSON for a path under `api/` that neither the app nor the site has a route for."""

from contextvars import ContextVar
from typing import Any
from urllib.parse import unquote

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, get_script_prefix, get_urlconf, is_valid_path, reverse
from django.urls.resolvers import RoutePattern
from django.views.decorators.csrf import csrf_exempt

from blockfall.api import answering

_is_asking_others = ContextVar("is_asking_others", default=False)


class _LastResort(RoutePattern):
    """Gives way to any other route, even one that the site lists after the app's."""

    def match(self, path: str) -> Any:
        if _is_asking_others.get() or not (found := super().match(path)):
            return None
        index = unquote(reverse("blockfall:api")).removeprefix(get_script_prefix())
        whole = f"/{index}{found[2]['rest']}"
        spellings = [whole, f"{whole}/"] if settings.APPEND_SLASH else [whole]
        token = _is_asking_others.set(True)
        try:
            return None if any(is_valid_path(each, get_urlconf()) for each in spellings) else found
        finally:
            _is_asking_others.reset(token)


@login_not_required
@csrf_exempt
def _refuse(request: HttpRequest, rest: str) -> HttpResponse:
    return answering.no_such_endpoint(request)


route = URLPattern(_LastResort("api/<path:rest>", is_endpoint=True), _refuse)
