import pytest
from page_driving import (
    expect_accessible,
    expect_solved,
    tiles,
)
from playwright.sync_api import expect


def tab_to(page, name):
    wanted = page.get_by_role("button", name=name)
    expect(wanted).to_be_visible()
    for _ in range(80):
        page.keyboard.press("Tab")
        if wanted.evaluate("(button) => button === document.activeElement"):
            return page.keyboard.press("Enter")
    pytest.fail(f"Tab never reaches {name}")


def test_it_works_by_keyboard_alone(page):
    expect_accessible(page)
    tab_to(page, "triangle above square")
    expect_solved(page)
    expect(page.locator("#answer")).to_be_focused()
    tab_to(page, "Draw a new panel")
    expect(page.locator("canvas")).to_be_focused()
    sides = [f"Arrow{way}" for way in ("Right", "Down", "Left", "Up") for _ in range(7)]
    for key in ["Space", *sides, "Space", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".ws-prediction")).to_have_count(1)
    expect(page.get_by_role("button", name="Draw a new panel")).to_be_focused()

    page.reload()
    expect_solved(page)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#answer")).to_be_focused()
    tab_to(page, "Change new 1")
    expect_accessible(page)
    page.get_by_role("dialog").get_by_role("button", name="to the left").press("Enter")
    expect(tiles(page, "left")).to_have_count(7)

    page.get_by_role("tab", name="Puzzle").focus()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#dreaming")).to_be_visible()
