"""Each question, and an answer that claims no more than it knows."""

import json
import re
from pathlib import Path

import PIL.Image
import PIL.ImageDraw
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
    saved,
    solve_example,
    tiles,
)
from playwright.sync_api import expect

from whichside.api import SavedRule
from whichside.client import Client

TRIANGLE_ABOVE = "some(x in figures if triangle(x): all(y in others(x): above(x, y)))"
FORMAT_1 = Path(__file__).parents[1] / "rules/version_1/rule.json"


def test_new_drawings_get_a_side_or_none(page):
    solve_example(page)
    for upper, lower in [("Triangle", "Box"), ("Box", "Triangle")]:
        marks = (upper, (0.37, 0.15), (0.63, 0.38)), (lower, (0.37, 0.6), (0.63, 0.84))
        draw_panel(page, "Draw a new panel", *marks)
    draw_panel(page, "Draw a new panel")
    expect(page.locator(".ws-prediction")).to_contain_text(["Left", "Right", "does not apply"])


def test_an_unrelated_drawing_gets_no_side(page, tmp_path):
    for side, corners in (("left", 3), ("right", 4)):
        for number in range(6):
            panel = PIL.Image.new("L", (120, 120), 255)
            circle = (50 + 4 * number, 60, 20 + 4 * number)
            PIL.ImageDraw.Draw(panel).regular_polygon(circle, corners, 23 * number, outline=0)
            panel.save(tmp_path / f"{side}{number}.png")
        choose_files(page, f"Add files as {side}", sorted(tmp_path.glob(f"{side}*")))
        expect(tiles(page, side)).to_have_count(6)
    press(page, "Solve")
    expect_solved(page)
    unrelated = [EXAMPLES / name / "left/1.png" for name in ("spirals", "three-in-a-line")]
    choose_files(page, "Add files as new", [tmp_path / "right0.png", *unrelated])
    predictions = page.locator(".ws-prediction")
    expect(predictions).to_contain_text(["Right", *["The rule does not apply"] * 2])
    press(page, "Edit the rule")
    expect(predictions).to_contain_text(["Right", *["Your rule does not apply"] * 2])


def test_no_rule_is_no_headline(page):
    lefts = sorted((ABOVE / "left").iterdir())
    choose_files(page, "Add files as left", lefts)
    choose_files(page, "Add files as right", [*lefts[:5], ABOVE / "right/1.png"])
    expect(page.locator(".tile")).to_have_count(12)
    press(page, "Solve")
    expect(page.locator("#verdict h2")).to_have_text("No rule found")
    expect(page.locator("#verdict button")).to_have_text(
        ["Search deeper", "Type a rule of your own", "Save the report"]
    )
    expect(page.locator("[data-part=prolog], .ws-statement:visible")).to_have_count(0)
    expect_accessible(page)
    press(page, "Type a rule")
    expect(page.get_by_label("What holds on the left")).to_be_focused()
    with page.expect_request("**/v1/jobs") as sent:
        press(page, "Search deeper")
    assert sent.value.post_data_json["request"]["effort"] == "deep"
    press(page, "Stop")


def test_a_typed_rule_has_its_exceptions_marked(page):
    fill_board(page)
    page.get_by_text("Your own rule").click()
    box, exceptions = page.get_by_label("What holds"), page.locator(".tile .ws-exception")
    box.fill("some(x in figures: triangel(x))")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("triangel.*triangle", re.I))
    box.fill("some(x in figures: triangle(x))")
    expect(exceptions).to_have_count(6)
    expect(tiles(page, "right").locator(".ws-exception")).to_have_count(6)
    expect_accessible(page)
    box.fill(TRIANGLE_ABOVE)
    page.reload()
    expect(page.locator("#own")).to_contain_text("It fits all 12 panels")
    expect(exceptions).to_have_count(0)


def test_a_saved_rule_is_opened_and_sorts(page, tmp_path):
    file = tmp_path / "rule.json"
    file.write_text(json.dumps({"term": TRIANGLE_ABOVE}), encoding="utf-8-sig")
    choose_files(page, "Open a sheet", file)
    expect(page.get_by_label("What holds")).to_have_value(TRIANGLE_ABOVE)
    choose_files(page, "Add files as new", sorted((ABOVE / "queries").iterdir()))
    expect(page.locator(".ws-prediction")).to_contain_text(["Left", "Right"])

    choose_files(page, "Open a sheet", FORMAT_1)
    expect(page.get_by_label("What holds")).to_have_value(
        SavedRule.model_validate_json(FORMAT_1.read_text()).term
    )
    file.write_text("{}")
    choose_files(page, "Open a sheet", file)
    expect(page.get_by_role("alert")).to_contain_text("rule.json is not a saved rule")


@pytest.mark.parametrize(
    ("meant", "ousted", "to_the_left"),
    [("this rival", "#verdict", "right"), ("the best rule", "[data-rival='0']", "left")],
)
def test_the_author_says_which_rule_is_meant(page, server_url, meant, ousted, to_the_left):
    solve_example(page)
    words = page.locator(f"{ousted} .ws-left").inner_text().removesuffix(".")
    press(page, "Dream a panel to settle it")
    expect(page.locator("[data-rule-side]").first).to_be_visible()
    expect_accessible(page)
    dreams = [pixels(image) for image in page.locator("[data-rule-side] img").all()]
    # Each belongs on a side, as it has what the puzzle's own panels have.
    pair = " and ".join(f"count(x in figures if {s}(x)) = 1" for s in ("triangle", "square"))
    found = Client(server_url).apply(SavedRule(term=pair), dreams).predictions
    assert {each.side for each in found} == {"left"}
    page.get_by_label("Use it").last.uncheck()
    used = page.locator("[data-rule-side]:has(:checked)").all()
    sides = [card.get_attribute("data-rule-side") for card in used]
    press(page, f"I mean {meant}")
    expect(tiles(page, "left")).to_have_count(6 + sides.count(to_the_left))
    expect(tiles(page, "right")).to_have_count(6 + len(sides) - sides.count(to_the_left))
    expect(page.locator("#fate")).to_contain_text(f"“{words}” now puts {len(sides)} panel")
    expect_accessible(page)


def test_colours_and_a_box_at_the_edge_are_seen(page):
    page.get_by_label("Question").select_option("One group")
    press(page, "Draw a panel")
    page.get_by_label("Red", exact=True).check()
    drag(page, "Box", (0.04, 0.04), (0.96, 0.96))
    press_exactly(page, "Add")
    press(page, "Solve")
    expect(page.locator("#verdict h2")).to_contain_text(re.compile("red.* square"))


def test_one_group_and_its_odd_one(page):
    page.get_by_label("Question").select_option("Odd one out")
    triangles, spiral = sorted((ABOVE / "left").iterdir()), EXAMPLES / "spirals/left/1.png"
    choose_files(page, "Add files as panels", [*triangles, spiral])
    expect(page.locator(".tile")).to_have_count(7)
    press(page, "Solve")
    expect(page.locator("#verdict")).to_contain_text(re.compile(r"Panel 7\b"))
    expect_accessible(page)
    press(page, "Remove panel 7")
    page.get_by_label("Question").select_option("One group")
    choose_files(page, "Add files as new", spiral)
    expect(tiles(page, "queries")).to_contain_text(re.compile(r"Belongs: (under 1|[1-4]?\d)%"))
    expect(page.locator("#reasons")).to_contain_text("True of them all")
    expect_accessible(page)


def test_more_groups_are_named_sorted_into_and_saved(page, tmp_path):
    page.get_by_label("Question").select_option("More groups")
    folders = {"A": ABOVE / "left", "B": EXAMPLES / "spirals/left"}
    folders["C"] = EXAMPLES / "three-in-a-line/left"
    for name, folder in folders.items():
        choose_files(page, f"Add files as panels of {name}", sorted(folder.iterdir())[:4])
    expect(page.locator(".tile")).to_have_count(12)
    answer_next(page, True, "<i>7")
    press(page, "Rename B")
    press(page, "Add a group")
    expect(page.locator("#board h3")).to_have_text(["A", "<i>7", "C", "B"])
    draw_panel(page, "Draw a new panel")
    choose_files(page, "Add files as new", folders["B"] / "6.png")
    expect(page.locator("#queries .ws-prediction")).to_have_text(["No rule applies", "<i>7"])
    expect(page.locator("#verdict h2")).to_have_count(3)
    expect(page.locator("#verdict")).not_to_contain_text("black")  # As every panel is.
    expect_accessible(page)

    file = saved(page, "Zip", tmp_path)
    page.route("**/v1/jobs", lambda route: None)
    page.get_by_label("Question").select_option("Two sides")
    expect(page.locator("#board")).to_contain_text("4 more panels are kept")
    choose_files(page, "Open a sheet", file)
    expect(page.locator("#board h3")).to_have_text(["<i>7", "A", "C"])
    expect(page.locator(".tile")).to_have_count(14)


def test_a_rule_about_an_invented_figure_can_be_edited(page, tmp_path):
    hook = [(0, 0), (30, 0), (30, 10), (10, 10), (10, 25), (22, 34), (0, 40)]
    for side, outline in (("left", hook), ("right", [(30 - x, y) for x, y in hook])):
        for number in range(6):
            panel, shift = PIL.Image.new("L", (120, 120), 255), 15 + 9 * number
            corners = [(x + shift, y + 75 - shift) for x, y in outline]
            PIL.ImageDraw.Draw(panel).polygon(corners, outline=0, width=2)
            panel.save(tmp_path / f"{side}{number}.png")
        choose_files(page, f"Add files as {side}", sorted(tmp_path.glob(f"{side}*")))
        expect(tiles(page, side)).to_have_count(6)
    press(page, "Solve")
    expect_solved(page)
    expect(page.locator("#verdict").get_by_alt_text("The figure that the rule")).to_be_visible()
    press(page, "Edit the rule")
    expect(page.locator("#own")).to_contain_text("It fits all 12 panels")
