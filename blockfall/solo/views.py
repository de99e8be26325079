import json
from base64 import b64encode
from hashlib import sha256

import msgspec
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from blockfall.controls.storage import Controls, controls_of
from blockfall.look import sheets, theme
from blockfall.solo import inlining

SCRIPT = "blockfall/js/pages/solo.js"
BROWSER_CHECK = "blockfall/js/pages/old-browser.js"
SHEETS = ("blockfall/css/base.css", "blockfall/css/solo.css")


@require_safe
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "blockfall/solo/page.html", {"controls": controls_of(request.user)})


@require_safe
def file(request: HttpRequest) -> HttpResponse:
    """The game as one page that needs nothing else, with the `controls` that the query gives."""
    try:
        controls = msgspec.json.decode(request.GET.get("controls", "{}"), type=Controls)
    except msgspec.DecodeError as error:
        problem = _("These controls cannot be read: %(reason)s") % {"reason": error}
        return HttpResponseBadRequest(problem, content_type="text/plain; charset=utf-8")
    controls.muted = msgspec.UNSET  # Left to the file's own button.
    modules = inlining.module_addresses(SCRIPT)
    script, import_map = modules.pop(SCRIPT), json.dumps({"imports": modules}, indent=0)
    context = {
        "script": script,
        "browser_check": inlining.module_addresses(BROWSER_CHECK)[BROWSER_CHECK],
        "import_map": mark_safe(import_map),  # File names and base64.
        "import_map_hash": f"sha256-{b64encode(sha256(import_map.encode()).digest()).decode()}",
        "sheets": _sheets(),
        "icon": inlining.image_address("blockfall/img/icon.svg"),
        "controls": msgspec.to_builtins(controls),
    }
    # Without the request, so that nothing of the session can get into a file that is passed on.
    html = render_to_string("blockfall/solo/file.html", context)
    disposition = content_disposition_header(True, "blockfall.html")
    return HttpResponse(html, headers={"Content-Disposition": disposition})


def _sheets() -> list[sheets.Sheet]:
    look = theme.current()
    files = dict.fromkeys(SHEETS, "") | dict(sheets.static_files(look))
    inlined = [sheets.Sheet(inlining.sheet_address(name), media) for name, media in files.items()]
    return [*inlined, sheets.Sheet(inlining.css_address(sheets.host_css(look)))]
