"""Refuses a long request body as it arrives. daphne takes in all of one before the app hears."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from daphne.http_protocol import WebRequest
from django.conf import settings

from blockfall import metrics
from blockfall.serving import tabs
from blockfall.serving.refusals import refusal
from blockfall.serving.web import DISCARD_BYTES, IDLE_SECONDS, LINGER_SECONDS


def limit_requests(factory: Any, binds: Callable[[str], bool]) -> None:
    """Have daphne's HTTP factory, which offers no setting for it, use `BoundedRequest`."""
    build = factory.buildProtocol

    def build_bounded(address: object) -> Any:
        protocol = build(address)
        protocol.requestFactory = partial(BoundedRequest, binds=binds)
        return protocol

    factory.buildProtocol = build_bounded
    factory.timeOut = IDLE_SECONDS  # Twisted's default is 12 hours.


class BoundedRequest(WebRequest):  # type: ignore[misc]
    def __init__(self, *args: Any, binds: Callable[[str], bool], **kwargs: Any) -> None:
        # Twisted would parse each form on the event loop, and daphne has no use for the result.
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)
        self._taken = self._discarded = 0
        self._refused = False
        self._binds = binds

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        super().gotLength(length)
        self._refuse_if_over(length or 0)

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self._taken += len(data)
        self._refuse_if_over(self._taken)
        if not self._refused:
            super().handleContentChunk(data)

    def requestReceived(self, *args: bytes) -> None:  # noqa: N802
        if not self._refused:
            super().requestReceived(*args)

    def process(self) -> None:
        if tabs.is_tab(self.path.decode("latin-1")) and self.getHeader(b"Upgrade"):
            tabs.let_in(self._process_unless_gone)
        else:
            self._process_unless_gone()

    def _process_unless_gone(self) -> None:
        if channel := self.channel:
            super().process()
            if self.transport is None:
                # A socket has taken over, so the channel will never finish this and let go of it.
                channel.requests.clear()

    def _refuse_if_over(self, size: int) -> None:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if self._refused or limit is None or size <= limit:
            return
        # Twisted gives the request its path only once the whole body is in.
        if not self._binds(unquote(self.channel._path.decode("latin-1").partition("?")[0])):
            return
        self._refused = True
        metrics.BODIES_REFUSED.inc()
        self.requestHeaders.removeHeader(b"Expect")  # Or Twisted invites the body.
        status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        headers, body = refusal(status, self.getHeader)
        headers.append((b"Connection", b"close"))
        self.channel.writeHeaders(b"HTTP/1.1", b"%d" % status, status.phrase.encode(), headers)
        self.channel.write(body)
        self.channel.dataReceived = self._discard
        self.channel.callLater(LINGER_SECONDS, self.channel.transport.abortConnection)

    def _discard(self, data: bytes) -> None:
        self._discarded += len(data)
        if self._discarded > DISCARD_BYTES:
            self.channel.transport.pauseProducing()
