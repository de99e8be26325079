"""Serves a site's static files with nothing set up, whether or not `DEBUG` is on."""

from contextlib import suppress

from django.conf import settings
from django.contrib.staticfiles import views
from django.contrib.staticfiles.handlers import ASGIStaticFilesHandler
from django.core.exceptions import SuspiciousFileOperation
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseNotFound
from django.views import static


class StaticFiles(ASGIStaticFilesHandler):
    def serve(self, request: HttpRequest) -> HttpResponse | FileResponse:
        response = self._find(request, self.file_path(request.path))
        # A browser that kept files without asking would mix the modules of two releases.
        response["Cache-Control"] = "no-cache"
        return response

    def _find(self, request: HttpRequest, name: str) -> HttpResponse | FileResponse:
        missing = (Http404, SuspiciousFileOperation, OSError, ValueError)
        with suppress(*missing):
            return views.serve(request, name, insecure=True)
        if settings.STATIC_ROOT:  # Only there do files have their hashed names.
            with suppress(*missing):
                return static.serve(request, name, document_root=str(settings.STATIC_ROOT))
        # The site's own 404 page may need the middleware, which has not run.
        return HttpResponseNotFound("no such file\n", content_type="text/plain")
