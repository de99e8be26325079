"""Plain HTTP requests to a server that a test has started."""

import re
import ssl
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

from tests.support.members import PASSWORD


class WebClient:
    """Keeps cookies and follows redirects. An error status is an answer, not an exception."""

    def __init__(self, url, authority=None, timeout=60):
        self.url, self._timeout = url, timeout
        self.cookies = CookieJar()
        tls = HTTPSHandler(context=ssl.create_default_context(cafile=authority))
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies), tls)

    def get(self, path, **headers):
        return self._send(Request(self.url + path, headers=headers))

    def submit(self, path, **fields):
        """Load a form's page and post to it, as a browser would."""
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get(path).text)[1]
        body = urlencode({"csrfmiddlewaretoken": token, **fields}).encode()
        return self._send(Request(self.url + path, body, {"Origin": self.url}))

    def post(self, path, body):
        return self._send(Request(self.url + path, body))

    def sign_up(self, name):
        return self.submit("/accounts/signup/", username=name, password1=PASSWORD)

    def log_in(self, name):
        return self.submit("/accounts/login/", login=name, password=PASSWORD)

    def is_logged_in(self):
        page = self.get("/accounts/password/change/")
        if page.status != 200:
            raise OSError(f"The site answered {page.status}")
        return "/login/" not in page.url

    def _send(self, request):
        try:
            response = self._opener.open(request, timeout=self._timeout)
        except HTTPError as error:
            response = error
        with response:
            response.text = response.read().decode(errors="replace")
        return response
