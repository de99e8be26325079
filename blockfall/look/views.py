from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from blockfall.look import sheets, theme


@login_not_required  # A login page may wear it.
@require_safe
def stylesheet(request: HttpRequest) -> HttpResponse:
    css = sheets.host_css(theme.current())
    # While a new setting rolls out, an old process may be asked for the new version.
    is_current = request.GET.get("v") == sheets.version(css)
    caching = "public, max-age=31536000, immutable" if is_current else "no-cache"
    return HttpResponse(css, "text/css; charset=utf-8", headers={"Cache-Control": caching})
