from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe


@require_safe
@never_cache
async def probe(
    request: HttpRequest, match_id: int | None = None, subject_id: int = 0
) -> HttpResponse:
    """Tells a page that has lost its socket that a new one is worth trying."""
    return HttpResponse(status=HTTPStatus.NO_CONTENT)
