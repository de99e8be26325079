"""Sends a long download piece by piece, under ASGI and under WSGI."""

import re
from collections.abc import AsyncIterator, Iterator

from channels.db import database_sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import compress_sequence


def download(
    request: HttpRequest, chunks: Iterator[bytes], filename: str, content_type: str
) -> StreamingHttpResponse:
    """`chunks` may query the database, but must keep no cursor open from one to the next."""
    headers = {
        "Content-Disposition": content_disposition_header(True, filename),
        "Vary": "Accept-Encoding",
    }
    # daphne keeps all that a slow reader has not taken yet, so it had better be small.
    if re.search(r"\bgzip\b", request.headers.get("Accept-Encoding", "")):
        chunks, headers["Content-Encoding"] = compress_sequence(chunks), "gzip"
    # Given the other kind of iterator, Django reads all of it into a list first.
    content = _off_the_loop(chunks) if isinstance(request, ASGIRequest) else chunks
    return StreamingHttpResponse(content, content_type=content_type, headers=headers)


async def _off_the_loop(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    # This also hands the connection back to the pool after each chunk.
    next_chunk = database_sync_to_async(lambda: next(chunks, None))
    while (chunk := await next_chunk()) is not None:
        yield chunk
