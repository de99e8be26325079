"""The queues, around an application that ends each request when the test says so."""

import asyncio
import json

from blockfall import metrics
from blockfall.serving import queues
from blockfall.serving.admission import LIMITS, Admission
from blockfall.serving.queues import Limits, current_turn
from blockfall.sockets import load


class Site:
    def __init__(self, **limits):
        self.running, self.visits = [], {}
        self.admission = Admission(self.page, dict.fromkeys(LIMITS, Limits(1, 2, 60)) | limits)

    async def page(self, scope, receive, send):
        path = scope["path"]
        self.running.append(path)
        if "mail" in path:
            current_turn.get().end_from_thread()
        headers = [(b"Content-Type", b"text/event-stream")] if "events" in path else []
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await self.visits[path].finished.wait()
        if "download" in path:
            await send({"type": "http.response.body", "more_body": True})
            self.running.append("second piece")
        await send({"type": "http.response.body", "body": (await receive())["body"]})

    async def ask(self, *paths, **options):
        for path in paths:
            self.visits[path] = Visit(self.admission, path, **options)
            await settle()
        return self.visits[path]

    async def finish(self, path):
        self.visits[path].finished.set()
        await settle()


class Visit:
    def __init__(self, application, path, method="GET", accept=b"*/*", pieces=(b"",)):
        self.incoming, self.sent, self.finished = asyncio.Queue(), [], asyncio.Event()
        for n, piece in enumerate(pieces, 1):
            message = {"type": "http.request", "body": piece, "more_body": n < len(pieces)}
            self.incoming.put_nowait(message)
        scope = {"path": path, "method": method, "headers": [(b"accept", accept)]}
        self.task = asyncio.create_task(application(scope, self.incoming.get, self.hear))

    async def hear(self, message):
        self.sent.append(message)

    async def answer(self):
        await self.task
        return self.sent[0]["status"], self.sent[-1]["body"].decode()


async def settle():
    for _ in range(20):
        await asyncio.sleep(0)


def in_a_loop(test):
    return lambda: asyncio.run(test())


def refused(reason):
    return metrics.REQUESTS_REFUSED.labels("pages", reason)._value.get()


@in_a_loop
async def test_pages_run_in_order_and_one_past_the_queue_is_told_that_the_site_is_busy():
    site, before = Site(), refused("full")
    await site.ask("/a", "/b", "/c")
    visit = await site.ask("/d", accept=b"text/html")
    status, page = await visit.answer()
    assert (status, "<h1>The site is busy</h1>" in page) == (503, True)
    assert (b"Retry-After", b"5") in visit.sent[0]["headers"]
    assert (site.running, refused("full")) == (["/a"], before + 1)
    await site.finish("/a")
    assert site.running == ["/a", "/b"]


@in_a_loop
async def test_a_wait_has_an_end_and_a_program_is_told_in_json():
    site = Site(pages=Limits(1, 2, 0.01))
    status, body = await (await site.ask("/a", "/b")).answer()
    assert (status, json.loads(body)["error"]) == (503, "service_unavailable")
    await site.finish("/a")
    await site.ask("/c")
    assert site.running == ["/a", "/c"]


@in_a_loop
async def test_the_login_form_outwaits_other_pages():
    site = Site(pages=Limits(1, 2, 0.01))
    status, _ = await (await site.ask("/a", "/accounts/login/", "/b")).answer()
    await site.finish("/a")
    assert (status, site.running) == (503, ["/a", "/accounts/login/"])


def test_pages_run_one_at_a_time_while_games_are_held_up(monkeypatch):
    async def visit():
        site = Site(pages=LIMITS["pages"])
        monkeypatch.setattr(load, "is_lagging", lambda: True)
        leaver = await site.ask("/a", "/gone")
        await site.ask("/b", "/c")
        leaver.incoming.put_nowait({"type": "http.disconnect"})
        await leaver.task
        assert site.running == ["/a"]
        await site.finish("/a")
        assert site.running == ["/a", "/b"]
        await site.finish("/b")
        monkeypatch.setattr(load, "is_lagging", lambda: False)
        await site.ask("/d", "/e")
        assert site.running == ["/a", "/b", "/c", "/d", "/e"]

    asyncio.run(visit())


def test_a_page_that_hangs_does_not_keep_the_others_waiting(monkeypatch):
    monkeypatch.setattr(load, "is_lagging", lambda: True)
    monkeypatch.setattr(queues, "LONGEST_ALONE_SECONDS", 0)

    async def visit():
        site = Site(pages=LIMITS["pages"])
        await site.ask("/a", "/b")
        assert site.running == ["/a", "/b"]

    asyncio.run(visit())


@in_a_loop
async def test_the_page_of_a_visitor_who_has_gone_is_never_made():
    site, before = Site(), refused("gone")
    leaver = await site.ask("/a", "/b")
    await site.ask("/c")
    leaver.incoming.put_nowait({"type": "http.disconnect"})
    await leaver.task
    await site.finish("/a")
    assert (site.running, leaver.sent, refused("gone")) == (["/a", "/c"], [], before + 1)


@in_a_loop
async def test_health_files_and_logins_do_not_wait_behind_pages_or_each_other():
    site = Site()
    await site.ask("/accounts/login/", "/accounts/signup/", method="POST")
    await site.ask("/a", "/b", "/static/a.js", "/healthz")
    assert site.running == ["/accounts/login/", "/a", "/static/a.js", "/healthz"]


@in_a_loop
async def test_a_wait_for_the_mail_server_holds_up_nobody_and_frees_only_one_slot():
    site = Site()
    await site.ask("/mail", "/a", "/b")
    await site.finish("/mail")
    assert site.running == ["/mail", "/a"]


@in_a_loop
async def test_a_hosts_login_at_any_path_and_its_stream_of_events_hold_up_no_page():
    site = Site()
    await site.ask("/sign-in/", "/join/", method="POST", pieces=[b"name=a&password1=b"])
    await site.ask("/events", "/a", "/b")
    assert site.running == ["/sign-in/", "/events", "/a"]


@in_a_loop
async def test_a_download_takes_turns_with_pages():
    site = Site()
    await site.ask("/download", "/a")
    await site.finish("/download")
    assert site.running == ["/download", "/a"]
    await site.finish("/a")
    assert site.running == ["/download", "/a", "second piece"]


@in_a_loop
async def test_a_body_arrives_whole_up_to_the_limit_under_any_server():
    site, half = Site(), b"x" * 2**19
    fitting = await site.ask("/a", pieces=[half, half])
    await site.finish("/a")
    assert await fitting.answer() == (200, "x" * 2**20)
    assert (await (await site.ask("/b", pieces=[half, half, b"x"])).answer())[0] == 413
    assert site.running == ["/a"]
