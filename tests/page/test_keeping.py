"""No work is lost: to a reload, a link, a second upload or a slip of the hand."""

import shutil
import subprocess
import zipfile

import numpy as np
import PIL.Image
import pytest
from page_driving import (
    ABOVE,
    EXAMPLES,
    answer_next,
    choose_files,
    drag,
    draw_panel,
    expect_accessible,
    expect_solved,
    fill_board,
    pixels,
    press,
    press_exactly,
    run_tab,
    saved,
    send_file,
    solve_example,
    tiles,
)
from playwright.sync_api import expect
from real_stack import WHICHSIDE

BOX = ("Box", (0.2, 0.2), (0.5, 0.5))


def test_a_puzzle_outlives_a_reload_and_a_link(page, server_url):
    draw_panel(page, "Draw a left panel", BOX)
    drawn = tiles(page, "left").locator("img").get_attribute("src")
    page.reload()
    expect(tiles(page, "left").locator("img")).to_have_attribute("src", drawn)
    page.goto(f"{server_url}/healthz")
    page.go_back()
    expect(tiles(page, "left")).to_have_count(1)

    solve_example(page)
    verdict = page.inner_text("#verdict .ws-rule")
    page.reload()
    expect_solved(page)
    assert page.inner_text("#verdict .ws-rule") == verdict
    press(page, "Undo")
    expect(tiles(page, "left").locator("img")).to_have_attribute("src", drawn)


def test_the_small_tabs_keep_their_forms_and_answers(page):
    typed = [("ILP", "Bias (bias.pl)", "% mine"), ("Dreaming", "Seed", "7")]
    typed += [("CompLog", "Program", "4 :: x.\n9 :: #x.\nquery(x).")]
    for tab, label, text in typed:
        page.get_by_role("tab", name=tab).click()
        page.get_by_role("tabpanel").get_by_label(label, exact=label != "Program").fill(text)
    answer = run_tab(page, "CompLog")
    expect(answer).to_contain_text("5 bits")
    page.reload()
    expect(answer).to_contain_text("5 bits")
    for tab, label, text in typed:
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel").get_by_label(label)).to_have_value(text)
    outdated = page.locator("#complog").get_by_text("The form has changed")
    expect(outdated).to_be_hidden()
    page.get_by_label("Goals").fill("y")
    expect(outdated).to_be_visible()


def test_two_browser_tabs_do_not_overwrite_each_other(page, visit, server_url):
    draw_panel(page, "Draw a left panel", BOX)
    second = visit(server_url)
    expect(tiles(second, "left")).to_have_count(1)
    draw_panel(second, "Draw a right panel", BOX)
    for each, rights in ((page, 0), (second, 1)):
        each.reload()
        expect(tiles(each, "left")).to_have_count(1)
        expect(tiles(each, "right")).to_have_count(rights)


def test_it_says_so_if_the_browser_keeps_nothing(page):
    page.add_init_script("IDBFactory.prototype.open = () => { throw new Error('refused') }")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("not keeping your work")
    draw_panel(page, "Draw a left panel", BOX)
    expect(tiles(page, "left")).to_have_count(1)


def test_a_puzzle_is_saved_before_solving_and_opened_again(page, tmp_path):
    fill_board(page, 4)
    files = [saved(page, form, tmp_path) for form in ("PNG", "PDF", "Zip")]
    assert [file.name for file in files] == ["puzzle.png", "puzzle.pdf", "puzzle.zip"]
    assert len(zipfile.ZipFile(files[2]).namelist()) == 8
    page.route("**/v1/jobs", lambda route: None)  # Opening is enough.
    for file in files:
        press(page, "Start afresh")
        expect(page.locator(".tile")).to_have_count(0)
        choose_files(page, "Open a sheet", file)
        for side in ("left", "right"):
            expect(tiles(page, side)).to_have_count(4)


def test_the_command_line_writes_the_same_sheet(page, tmp_path):
    fill_board(page)
    for side in ("left", "right"):
        shutil.copytree(ABOVE / side, tmp_path / "problem" / side)
    subprocess.run([*WHICHSIDE, "export", "problem", "own.png"], cwd=tmp_path, check=True)
    sheets = map(PIL.Image.open, (tmp_path / "own.png", saved(page, "PNG", tmp_path)))
    assert np.array_equal(*sheets)


def test_two_uploads_at_once_both_arrive(page):
    held = []
    page.route("**/v1/panels", lambda route: held.append(route))
    for side, count in (("left", 2), ("right", 3)):
        with page.expect_request("**/v1/panels"):
            choose_files(page, f"Add files as {side}", sorted((ABOVE / side).iterdir())[:count])
    draw_panel(page, "Draw a left panel", BOX)
    for route in held:
        route.continue_()
    expect(tiles(page, "left")).to_have_count(3)
    expect(tiles(page, "right")).to_have_count(3)


def test_a_double_click_changes_one_panel(page):
    fill_board(page)
    page.get_by_role("button", name="Remove left 1").dblclick()
    page.get_by_role("button", name="Move left 1 to the right").dblclick()
    expect(tiles(page, "right")).to_have_count(7)
    expect(tiles(page, "left")).to_have_count(4)


def test_a_drawing_is_not_discarded_unasked(page):
    pad = page.locator("#pad")
    press(page, "Draw a left panel")
    drag(page, *BOX)
    for _ in range(3):
        asked = answer_next(page, False)
        page.keyboard.press("Escape")
        expect(pad).to_be_visible()
        assert asked == ["Discard what you have drawn?"]
    expect_accessible(page)
    page.reload()
    press_exactly(page, "Add")
    assert pixels(tiles(page, "left").locator("img"))[60, 100].max() == 0

    press(page, "Draw a left panel")
    drag(page, *BOX)
    answer_next(page, True)
    press(page, "Cancel")
    expect(pad).to_be_hidden()
    expect(tiles(page, "left")).to_have_count(1)


def test_a_drawn_panel_is_reopened_with_its_marks(page):
    draw_panel(page, "Draw a left panel", BOX, ("Line", (0.1, 0.8), (0.9, 0.8)))
    image = tiles(page, "left").locator("img")
    before = image.get_attribute("src")
    page.reload()
    press(page, "Edit left 1")
    page.locator("#pad").get_by_role("button", name="Undo").click()
    press_exactly(page, "Save")
    expect(image).not_to_have_attribute("src", before)
    assert (pixels(image)[60, 100].max(), pixels(image)[240, 150].min()) == (0, 255)


def test_any_panel_can_be_rubbed_out_in_part(page):
    choose_files(page, "Add files as left", ABOVE / "left/1.png")
    image = tiles(page, "left").locator("img")
    source, before = image.get_attribute("src"), pixels(image)
    row = before.min(axis=2).mean(axis=1).argmin()
    press(page, "Edit left 1")
    drag(page, "Eraser", (0.01, row / len(before)), (0.99, row / len(before)))
    press_exactly(page, "Save")
    expect(image).not_to_have_attribute("src", source)
    after, is_far = pixels(image), abs(np.arange(len(before)) - row) > len(before) / 10
    assert after[row].min() == 255 and np.array_equal(after[is_far], before[is_far])


@pytest.mark.parametrize(("kind", "target"), [("paste", "body"), ("drop", "[data-list=left]")])
def test_a_second_sheet_opens(page, kind, target):
    page.route("**/v1/jobs", lambda route: None)
    fill_board(page, 2)
    send_file(page.locator(target), kind, EXAMPLES / "sheet.png")
    for side in ("left", "right"):
        expect(tiles(page, side)).to_have_count(6)
    press(page, "It is one panel" if kind == "drop" else "Undo")
    expect(tiles(page, "left")).to_have_count(3 if kind == "drop" else 2)
    expect(tiles(page, "right")).to_have_count(2)
