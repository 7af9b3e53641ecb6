"""Work that waits, outlasts a reload, or loses its connection."""

import socket
import socketserver
import threading
from contextlib import suppress
from select import select
from urllib.parse import urlsplit

import pytest
import workloads
from page_driving import (
    expect_accessible,
    expect_solved,
    press,
    press_exactly,
    run_tab,
)
from playwright.sync_api import expect

from whichside.jobs.records import LANES


class Proxy(socketserver.ThreadingTCPServer):
    """Passes bytes on until a reply has `cut_at` in it, and is then down until it is mended."""

    daemon_threads = True

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), None)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.upstream = ("127.0.0.1", urlsplit(url).port)
        self.cut_at, self.is_down = None, False

    def mend(self):
        self.cut_at, self.is_down = None, False

    def finish_request(self, client, _):
        with socket.create_connection(self.upstream) as server, suppress(OSError):
            while not self.is_down:
                for end in select([client, server], [], [], 0.1)[0]:
                    data = end.recv(1 << 16)
                    if end is server and self.cut_at and self.cut_at in data:
                        self.is_down = True
                    if self.is_down or not data:
                        return
                    (server if end is client else client).sendall(data)


@pytest.fixture
def proxy(server_url):
    with Proxy(server_url) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.is_down = True
        running.shutdown()


def jobs_of(stack, kind):
    return stack.http.get("/v1/jobs", params={"kind": kind, "limit": 1000}).json()["jobs"]


def start_endless_task(page):
    page.get_by_role("tab", name="ILP").click()
    for name, text in workloads.endless()[1]["files"].items():
        page.get_by_role("textbox", name=name).fill(text.replace("\n", " "))
    page.locator("#ilp").get_by_label("Time limit").fill("600")
    with page.expect_response("**/v1/jobs") as submitted:
        press_exactly(page, "Run")
    return submitted.value.json()["id"]


@pytest.mark.parametrize("cut_at", [b"202 Accepted", b"event: progress", b"data-part"])
def test_a_cut_connection_loses_nothing(visit, proxy, stack, cut_at):
    page, before = visit(proxy.url), len(jobs_of(stack, "solve"))
    expect(page.get_by_role("button", name="triangle above square")).to_be_visible()
    proxy.cut_at = cut_at
    press(page, "triangle above square")
    expect(page.get_by_role("status")).to_contain_text("cannot be reached. Trying again")
    proxy.mend()
    expect_solved(page)
    assert len(jobs_of(stack, "solve")) == before + 1


def test_a_run_is_found_again_after_a_reload_and_stopped_through_an_outage(visit, proxy, stack):
    page = visit(proxy.url)
    job, answer = start_endless_task(page), page.locator("#ilp .answer")
    expect(answer).to_contain_text("best theory so far")
    page.reload()
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    expect(page.get_by_role("status")).not_to_contain_text("Sending")
    assert jobs_of(stack, "ilp_learn")[0]["id"] == job
    proxy.is_down = True
    expect(page.get_by_role("status")).to_contain_text("cannot be reached")
    expect_accessible(page)
    with page.expect_event("requestfailed", lambda sent: sent.url.endswith("cancel")):
        press(page, "Stop")
    proxy.mend()
    assert stack.job(job)["state"] == "cancelled"
    page.reload()
    expect(answer).to_contain_text("best theory so far")
    expect(page.get_by_role("button", name="Stop")).to_have_count(0)


def test_queued_work_says_so(page, stack):
    page.get_by_role("tab", name="Dreaming").click()
    page.get_by_label("Cycles").fill("2")
    others = [stack.submit(*workloads.endless()) for _ in range(LANES["long"])]
    try:
        answer = run_tab(page, "Dreaming")
        expect(page.get_by_role("status")).to_contain_text("Queued")
    finally:
        for job in others:
            stack.http.delete(f"/v1/jobs/{job}")
    expect(answer).to_contain_text("Mean reward")
