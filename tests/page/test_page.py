import re
import shutil
import subprocess

import httpx
import PIL.Image
import pytest
from page_driving import (
    ABOVE,
    EXAMPLES,
    choose_files,
    expect_accessible,
    expect_pictures_to_load,
    expect_solved,
    fill_board,
    press,
    saved,
    solve_example,
)
from playwright.sync_api import expect
from real_stack import eventually, free_port
from row_sheets import two_even_rows

from whichside.client import Client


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
    expect(page.locator("[data-list=left] figcaption").first).to_contain_text(
        re.compile(r"left 1.*yes", re.S)
    )
    expect(page.locator("#legend")).to_contain_text("Under each panel")
    expect_accessible(page)

    rule = saved(page, "Save the rule", tmp_path)
    predictions = Client(server_url).apply(rule, ABOVE / "queries").predictions
    assert [each.side for each in predictions] == ["left", "right"]

    report = visit(saved(page, "Save the report", tmp_path).as_uri())
    assert report.inner_text(".ws-rule") == page.inner_text("#verdict .ws-rule")
    expect(report.locator("[data-panel]")).to_have_count(12)
    expect_pictures_to_load(report)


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
    fill_board(page)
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


def test_a_whole_puzzle_may_be_dreamed(page):
    solve_example(page)
    first_panel = page.locator("#board image").first
    before = first_panel.get_attribute("href")
    press(page, "Dream a puzzle like it")
    expect(first_panel).not_to_have_attribute("href", before)
    expect(page.locator("#verdict .ws-statement")).to_be_visible()


def test_a_mistake_is_named_and_stays_text(page):
    no_image = {"name": "a.png", "mimeType": "image/png", "buffer": b"hello"}
    choose_files(page, "Open a sheet", no_image)
    expect(page.get_by_role("alert")).to_contain_text("a.png is not an image")
    no_image["name"] = "<b>b<b>.png"
    choose_files(page, "Add files as left", no_image)
    expect(page.get_by_role("alert")).to_contain_text("<b>b<b>.png is not an image")
    expect(page.get_by_role("alert").locator("b")).to_have_count(0)
    expect_accessible(page)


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
    expect(page.get_by_label("Key", exact=True)).to_be_visible()
    expect_accessible(page)
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_contain_text("this server needs its API key")
    press(page, "Solve")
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


def test_the_api_docs_start_with_a_solve_that_works(page):
    page.get_by_role("link", name="HTTP API").click()
    first = page.locator(".opblock").first
    expect(first).to_contain_text("/v1/solve")
    first.click()
    press(page, "Try it out")
    press(page, "Execute")
    expect(first.locator(".live-responses-table tbody")).to_contain_text(
        re.compile('200.*"rule"', re.S)
    )
    first.get_by_label("Request content type").select_option("multipart/form-data")
    first.locator("[data-property-name=sheet] input[type=file]").set_input_files(
        EXAMPLES / "sheet.png"
    )
    with page.expect_response("**/v1/solve") as uploaded:
        press(page, "Execute")
    assert uploaded.value.json().get("rule"), uploaded.value.text()


def test_the_api_docs_describe_every_field(page):
    with page.expect_response("**/openapi.json") as loaded:
        page.get_by_role("link", name="HTTP API").click()
    schemas = loaded.value.json()["components"]["schemas"]
    fields = [each for schema in schemas.values() for each in schema.get("properties", {}).values()]
    assert fields and all(field.get("description") for field in fields)
    solve = page.locator(".opblock").first
    solve.click()
    solve.get_by_label("Request content type").select_option("multipart/form-data")
    rows = solve.locator("[data-property-name]")
    expect(rows.first).to_be_visible()
    for row in rows.all():
        expect(row.locator(".renderedMarkdown").first).not_to_be_empty()
