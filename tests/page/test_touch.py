"""On the smallest of phones."""

import pytest
from page_driving import (
    expect_accessible,
    pixels,
    press,
    run_tab,
    solve_example,
    tiles,
)
from playwright.sync_api import expect

WIDTH, HEIGHT = 320, 568

SMALL_TARGETS = """() =>
  [...document.querySelectorAll("button, select, summary, a, input, textarea")]
  .filter((control) => control.checkVisibility())
  .filter((control) => {
    const { width, height } = (control.closest(".tick") ?? control).getBoundingClientRect();
    return Math.min(width, height) < 43.9;
  })
  .map((control) => control.outerHTML.slice(0, 120))"""


@pytest.fixture
def device():
    return {"viewport": {"width": WIDTH, "height": HEIGHT}, "has_touch": True, "is_mobile": True}


def expect_to_fit(page):
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert page.evaluate(SMALL_TARGETS) == []


def test_every_tab_fits_and_can_be_tapped(page):
    solve_example(page)
    expect(page.locator("#verdict .ws-rule")).to_be_in_viewport()
    expect_accessible(page)
    page.get_by_role("button", name="Change left 1").tap()
    expect_to_fit(page)
    page.get_by_role("button", name="Close").tap()
    expect(run_tab(page, "CompLog")).to_contain_text("9 bits")
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    for tab in reversed(page.get_by_role("tab").all()):
        tab.tap()
        expect_to_fit(page)
    page.route("**/v1/jobs", lambda route: None)
    page.get_by_label("Question").select_option("More groups")
    expect_to_fit(page)


@pytest.mark.parametrize(("width", "height"), [(WIDTH, HEIGHT), (HEIGHT, WIDTH)])
def test_the_pad_is_in_sight_and_heeds_one_finger(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    press(page, "Draw a left panel")
    canvas, add = page.locator("canvas"), page.get_by_role("button", name="Add", exact=True)
    for part in (canvas, add):
        expect(part).to_be_in_viewport(ratio=0.99)
    expect_to_fit(page)
    box, devtools = canvas.bounding_box(), page.context.new_cdp_session(page)

    def touch(kind, *fingers):
        points = [
            {"id": finger, "x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
            for finger, (x, y) in enumerate(fingers)
        ]
        devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    touch("Start", (0.1, 0.2))
    touch("Start", (0.1, 0.2), (0.1, 0.8))
    for x in (0.3, 0.6, 0.9):
        touch("Move", (x, 0.2), (x, 0.8))
    touch("End")
    expect_accessible(page)
    add.click()
    ink = pixels(tiles(page, "left").locator("img")).max(axis=2) < 128
    assert ink[60, 40:260].all() and not ink[70:].any()
