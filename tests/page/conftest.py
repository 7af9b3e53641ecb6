import pytest
from playwright.sync_api import expect

PATIENCE_MS = 120_000


@pytest.fixture
def device():
    return {"viewport": {"width": 1280, "height": 860}}


@pytest.fixture
def visit(browser, device):
    """Opens an address. The test fails on a script error, a blocked resource or an outside one."""
    faults = []
    expect.set_options(timeout=PATIENCE_MS)
    context = browser.new_context(**device)
    context.set_default_timeout(PATIENCE_MS)

    def open_page(url):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        own = (url, "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(url)
        expect(page.locator("[data-list=left], [data-part]").first).to_be_visible()
        return page

    yield open_page
    context.close()
    assert not faults


@pytest.fixture
def page(visit, server_url):
    return visit(server_url)
