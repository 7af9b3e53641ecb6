import base64
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import PIL.Image
import pytest
from playwright.sync_api import expect
from real_stack import eventually, free_port
from row_sheets import two_even_rows

from whichside.client import Client

EXAMPLES = Path(__file__).parents[2] / "examples"
ABOVE = EXAMPLES / "triangle-above-square"

SEND_FILE = """(target, [kind, name, base64]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
  const options = { bubbles: true, clipboardData: transfer, dataTransfer: transfer };
  target.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""


def press(page, name):
    page.get_by_role("button", name=name).first.click()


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


def test_an_example_is_explained(page, visit, server_url, tmp_path):
    page.evaluate("""() => {
      window.stages = new Set();
      const note = (item) => stages.add(item.textContent);
      new MutationObserver(() => document.querySelectorAll(".stages li").forEach(note))
        .observe(document.body, { childList: true, subtree: true });
    }""")
    solve_example(page)
    assert {"Drawing", "Learning", "Ranking"} <= set(page.evaluate("[...stages]"))
    expect(page.locator("#verdict")).to_contain_text(re.compile(r"Solved.*(triangle|square)", re.S))
    expect(page.locator("[data-part=trust]")).to_contain_text("Unexpectedness")
    expect(page.locator("[data-part=prolog]")).to_contain_text("left(Panel) :-")
    expect(page.locator("[data-part=prolog]")).to_contain_text("SWI-Prolog ran this")
    expect(page.locator("#board .ws-highlight").first).to_be_visible()
    expect(page.locator("[data-part=library]")).to_contain_text("triangle")
    expect(page.get_by_alt_text("Redraw of")).to_have_count(12)
    page.get_by_text("State diagram").first.click()
    expect(page.get_by_alt_text("State diagram of left 1")).to_be_visible()
    expect_pictures_to_load(page)

    rule = saved(page, "Save the rule", tmp_path)
    predictions = Client(server_url).apply(rule, ABOVE / "queries").predictions
    assert [each.side for each in predictions] == ["left", "right"]

    report = visit(saved(page, "Save the report", tmp_path).as_uri())
    assert report.inner_text(".ws-rule") == page.inner_text("#verdict .ws-rule")
    expect(report.locator("[data-panel]")).to_have_count(12)
    expect_pictures_to_load(report)


@pytest.mark.parametrize(
    ("kind", "target"), [("drop", "#open"), ("paste", "body"), ("drop", "[data-list=left]")]
)
def test_a_sheet_may_be_dropped_or_pasted(page, kind, target):
    sheet = base64.b64encode((EXAMPLES / "sheet.png").read_bytes()).decode()
    page.locator(target).evaluate(SEND_FILE, [kind, "sheet.png", sheet])
    expect_solved(page)


def test_two_rows_are_top_and_bottom_until_parted_the_other_way(page, tmp_path):
    two_even_rows(ABOVE).save(tmp_path / "rows.png")
    choose_files(page, "Open a sheet", tmp_path / "rows.png")
    expect(page.locator("#verdict")).to_contain_text(re.compile("Top:.*Bottom:", re.S))
    expect(page.locator("#board h3")).to_have_text(["Top", "Bottom"])
    press(page, "Part it into left and right")
    expect(page.locator("#board h3")).to_have_text(["Left", "Right"])
    expect(page.locator("#layout")).to_contain_text("as asked")


def test_a_zip_may_be_opened(page, tmp_path):
    choose_files(page, "Open a sheet", shutil.make_archive(tmp_path / "puzzle", "zip", ABOVE))
    expect(page.locator(".ws-prediction")).to_contain_text(["Left", "Right"])


def test_a_folder_may_be_dropped(page):
    box = page.locator("#open").bounding_box()
    drag_data = {"items": [], "files": [str(ABOVE)], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": drag_data}
        devtools.send("Input.dispatchDragEvent", event)
    expect_solved(page)


def test_panels_may_be_added_moved_and_restored(page):
    for side in ("left", "right"):
        choose_files(page, f"Add files as {side}", sorted((ABOVE / side).iterdir()))
        expect(page.locator(f"[data-list={side}] .tile")).to_have_count(6)
    press(page, "Solve")
    expect_solved(page)
    press(page, "Remove left 2")
    expect_solved(page, 11)
    press(page, "Move right 1 to the left")
    expect(page.locator("[data-list=right] .tile")).to_have_count(5)
    press(page, "Undo")
    press(page, "Undo")
    expect_solved(page)
    press(page, "Start afresh")
    expect(page.locator("#welcome")).to_be_visible()


def test_a_drawn_panel_gets_its_side(page):
    solve_example(page)
    for count, (upper, lower) in enumerate([("Triangle", "Box"), ("Box", "Triangle")], 1):
        press(page, "Draw a new panel")
        drag(page, upper, (0.37, 0.15), (0.63, 0.38))
        drag(page, lower, (0.37, 0.6), (0.63, 0.84))
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.locator(".ws-prediction")).to_have_count(count)
    expect(page.locator(".ws-prediction")).to_contain_text(["Left", "Right"])


def test_a_dreamed_panel_settles_a_rival(page):
    solve_example(page)
    rival = page.locator("[data-rival='0'] .ws-statement").inner_text()
    press(page, "Dream a panel to settle it")
    dream = page.locator("[data-rule-side]").first
    side = dream.get_attribute("data-rule-side")
    dream.get_by_role("button", name=f"Place on the {side}").click()
    expect_solved(page, 13)
    expect(page.locator(f"[data-list={side}] .tile")).to_have_count(7)
    for item in page.locator("[data-rival]").all():
        assert item.locator(".ws-statement").inner_text() != rival or "misses" in item.inner_text()


def test_a_whole_puzzle_may_be_dreamed(page):
    solve_example(page)
    first_panel = page.locator("#board image").first
    before = first_panel.get_attribute("href")
    press(page, "Dream a puzzle like it")
    expect(first_panel).not_to_have_attribute("href", before)
    expect(page.locator("#verdict .ws-statement")).to_be_visible()


def test_it_works_by_keyboard_alone(page):
    def tab_to(name):
        wanted = page.get_by_role("button", name=name)
        expect(wanted).to_be_visible()
        for _ in range(80):
            page.keyboard.press("Tab")
            if wanted.evaluate("(button) => button === document.activeElement"):
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {name}")

    tab_to("triangle above square")
    expect_solved(page)
    tab_to("Draw a new panel")
    sides = [f"Arrow{way}" for way in ("Right", "Down", "Left", "Up") for _ in range(7)]
    for key in ["Space", *sides, "Space", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".ws-prediction")).to_have_count(1)
    expect(page.get_by_role("button", name="Draw a new panel")).to_be_focused()

    page.get_by_role("tab", name="Puzzle").focus()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#dreaming")).to_be_visible()


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    solve_example(page)
    expect(page.locator("#verdict .ws-rule")).to_be_in_viewport()
    page.get_by_text("State diagram").first.click()
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert page.evaluate("document.documentElement.scrollWidth") == 340


@pytest.mark.parametrize(
    ("tab", "words", "picture"),
    [
        ("CompLog", r"Unexpectedness\s*9 bits", "img"),
        ("ILP", r"grandparent\(A,B\) :- parent.*3 of 3", ".dots i"),
        ("Dreaming", "Mean reward", "img"),
    ],
)
def test_each_small_tab_runs(page, tab, words, picture):
    page.get_by_role("tab", name=tab).click()
    press(page, "Run")
    answer = page.locator(f"#{tab.lower()} .answer")
    expect(answer).to_contain_text(re.compile(words, re.S))
    expect(answer.locator(picture).first).to_be_visible()
    expect_pictures_to_load(page)


def test_stopping_cancels_the_job(page, stack):
    page.get_by_role("tab", name="Dreaming").click()
    page.get_by_label("Runs").fill("2000")
    with page.expect_response("**/v1/jobs") as submitted:
        press(page, "Run")
    press(page, "Stop")
    assert stack.job(submitted.value.json()["id"])["state"] == "cancelled"


def test_a_mistake_is_named_and_stays_text(page):
    no_image = {"name": "a.png", "mimeType": "image/png", "buffer": b"hello"}
    choose_files(page, "Open a sheet", no_image)
    expect(page.get_by_role("alert")).to_contain_text("sheet is not an image")
    no_image["name"] = "<b>b<b>.png"
    choose_files(page, "Add files as left", no_image)
    expect(page.get_by_role("alert")).to_contain_text("<b>b<b>.png is not an image")
    expect(page.get_by_role("alert").locator("b")).to_have_count(0)


def test_a_panel_that_cannot_be_solved_is_named_as_the_page_counts(page, tmp_path):
    PIL.Image.effect_noise((512, 512), 100).save(tmp_path / "noise.png")
    solve_example(page)
    choose_files(page, "Add files as right", tmp_path / "noise.png")
    expect(page.get_by_role("alert")).to_contain_text("Panel right 7")


@pytest.fixture
def locked_url(stack):
    """A second gateway in front of the same services, which wants a key."""
    gateway, address = stack.process("gateway"), f"127.0.0.1:{free_port()}"
    settings = {"WHICHSIDE_API_KEY": "open-sesame-0123456789", "WHICHSIDE_LISTEN": address}
    with subprocess.Popen(gateway.cmdline(), env=gateway.environ() | settings) as locked:
        try:
            eventually(lambda: httpx.get(f"http://{address}/readyz", trust_env=False).is_success)
            yield f"http://{address}"
        finally:
            locked.kill()


def test_it_asks_for_the_api_key(visit, locked_url):
    page = visit(locked_url)
    press(page, "triangle above square")
    page.get_by_label("Key", exact=True).fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The server refused that key.")).to_be_visible()
    page.get_by_label("Key", exact=True).fill("open-sesame-0123456789")
    page.keyboard.press("Enter")
    expect_solved(page)


def test_the_term_is_shown_and_another_effort_solves_again(page):
    solve_example(page)
    expect(page.locator("#reasons [data-part=term] code")).to_contain_text(" in figures")
    with page.expect_request("**/v1/jobs") as sent:
        page.get_by_label("Effort").select_option("quick")
    assert sent.value.post_data_json["request"]["effort"] == "quick"
    expect_solved(page)
