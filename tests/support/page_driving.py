"""What a user does on the web page, for the tests that drive it."""

import base64
import io
import re
from pathlib import Path

import numpy as np
import PIL.Image
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

EXAMPLES = Path(__file__).parents[2] / "examples"
ABOVE = EXAMPLES / "triangle-above-square"

SEND_FILE = """(target, [kind, name, base64]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
  const options = { bubbles: true, clipboardData: transfer, dataTransfer: transfer };
  target.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""


def press(page, name):
    """The first button whose name starts so."""
    page.get_by_role("button", name=re.compile(f"^{re.escape(name)}")).first.click()


def send_file(target, kind, path):
    """`kind` is "drop" or "paste"."""
    target.evaluate(SEND_FILE, [kind, path.name, base64.b64encode(path.read_bytes()).decode()])


def choose_files(page, button, paths):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files(paths)


def expect_solved(page, panels=12):
    expect(page.locator("#board [data-panel]")).to_have_count(panels)
    expect(page.locator("#puzzle")).not_to_have_class(re.compile("stale"))


def solve_example(page):
    press(page, "triangle above square")
    expect_solved(page)


def drag(page, tool, start, end):
    page.get_by_label(tool, exact=True).check()
    box = page.locator("canvas").bounding_box()
    for (x, y), action in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        action()


def saved(page, button, folder):
    with page.expect_download() as download:
        press(page, button)
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def expect_pictures_to_load(page):
    page.wait_for_function("[...document.images].every((image) => image.naturalWidth > 0)")


def press_exactly(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def answer_next(page, is_accepted, text=None):
    """Answers the next confirm() or prompt(). The list that is returned gets its message."""
    messages = []

    def answer(dialog):
        messages.append(dialog.message)
        dialog.accept(text) if is_accepted else dialog.dismiss()

    page.once("dialog", answer)
    return messages


def tiles(page, where):
    return page.locator(f"[data-list={where}] .tile")


def fill_board(page, count=6):
    """With the example's panels, but without solving."""
    for side in ("left", "right"):
        choose_files(page, f"Add files as {side}", sorted((ABOVE / side).iterdir())[:count])
        expect(tiles(page, side)).to_have_count(count)


def draw_panel(page, button, *marks):
    """Each mark is a tool, and where its drag starts and ends."""
    press(page, button)
    for mark in marks:
        drag(page, *mark)
    press_exactly(page, "Add")
    expect(page.locator("#pad")).to_be_hidden()


def pixels(image):
    """Those of an <img>, as rows of RGB."""
    png = base64.b64decode(image.get_attribute("src").partition(",")[2])
    return np.asarray(PIL.Image.open(io.BytesIO(png)).convert("RGB"))


def run_tab(page, name):
    """Returns its answer."""
    page.get_by_role("tab", name=name).click()
    press_exactly(page, "Run")
    return page.locator(f"#{name.lower()} .answer")


def expect_accessible(page):
    """Axe finds nothing serious, in either theme."""
    page.wait_for_function("() => !document.getAnimations().length")
    for theme, more in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=theme)
        found = Axe().run(page, options={"resultTypes": ["violations"], **more})
        assert not [
            (theme, violation["id"], node["html"][:200])
            for violation in found.response["violations"]
            for node in violation["nodes"]
            if node["impact"] in ("serious", "critical")
        ]
