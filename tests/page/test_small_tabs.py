"""CompLog, ILP and Dreaming."""

import re
from urllib.parse import unquote

import pytest
from page_driving import (
    answer_next,
    choose_files,
    expect_accessible,
    expect_pictures_to_load,
    run_tab,
    send_file,
)
from playwright.sync_api import expect

FIGURE_1 = "4::x. 4::y. 4::z. 1::z->x. 1::z->y. 3::x->y. 3::y->x. query(x, y)."

# For each arrow, whether any of it lies within a node as the browser draws them.
HIDDEN_ARROWS = """(svg) => {
  const drawn = document.body.appendChild(
    new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  const nodes = [...drawn.querySelectorAll("rect[rx]")];
  return [...drawn.querySelectorAll("path[fill=none]")].map((arrow) =>
    Array.from({ length: arrow.getTotalLength() }, (_, along) => arrow.getPointAtLength(along))
      .some((point) => nodes.some((node) => node.isPointInFill(point))));
}"""


def svg_of(picture):
    return unquote(picture.get_attribute("src").partition(",")[2])


def expect_to_enlarge(page, small):
    small.click()
    large = page.get_by_role("dialog").locator("img[style]")
    expect(large).to_be_in_viewport(ratio=0.99)
    assert large.bounding_box()["width"] > 1.5 * small.bounding_box()["width"]


def test_complog_tells_unreachable_from_out_of_time(page):
    answer = run_tab(page, "CompLog")
    expect(answer).to_contain_text(re.compile(r"Unexpectedness\s*9 bits"))
    page.get_by_text("How to write a program").click()
    expect(page.get_by_text("A comment.")).to_be_visible()
    expect_pictures_to_load(page)
    expect_accessible(page)
    program = page.get_by_label("Program")

    program.fill("1 :: #push => +light. 2 :: light. query(light).")
    run_tab(page, "CompLog")
    expect(answer.locator("dd")).to_have_text(["unreachable", "2 bits", "undefined", "undefined"])

    program.fill(FIGURE_1)
    page.locator("#complog").get_by_label("Time limit").fill("0.000000001")
    run_tab(page, "CompLog")
    bounds = re.compile(r"(at least|[\d.]+ to) [\d.]+ bits")
    expect(answer.locator("dd")).to_have_text([bounds, bounds, "not known", "not known"])
    expect(answer).to_contain_text("ran out of time")
    expect_accessible(page)


def test_no_arrow_of_the_papers_figure_hides_behind_a_node(page):
    page.get_by_role("tab", name="CompLog").click()
    page.get_by_label("Program").fill(FIGURE_1)
    pictures = run_tab(page, "CompLog").locator("img")
    expect(pictures).to_have_count(2)
    for picture in pictures.all():
        assert page.evaluate(HIDDEN_ARROWS, svg_of(picture)) == [False] * 7


def test_a_complog_picture_adds_up_and_is_enlarged(page):
    page.get_by_role("tab", name="CompLog").click()
    page.get_by_label("Program").fill(
        "3::#storm. 1::#storm => +wet. 2::+wet => +slip. query(slip)."
    )
    page.get_by_label("Evidence", exact=True).fill("wet")
    answer = run_tab(page, "CompLog")
    expect(answer.locator("dd").first).to_have_text("2 bits")
    small = answer.locator("img").first
    assert "6 in all − 4 for the evidence = 2 bits" in svg_of(small)
    expect_to_enlarge(page, small)
    expect_accessible(page)


def test_dreaming_plots_one_cycle_and_names_a_field_by_its_label(page):
    page.get_by_role("tab", name="Dreaming").click()
    expect(page.get_by_label("Span")).to_have_accessible_description(re.compile("landscape"))
    page.get_by_label("Span").fill("5000")
    answer = run_tab(page, "Dreaming")
    expect(page.get_by_role("alert")).to_have_text("Span should be less than or equal to 1000")
    page.get_by_label("Span").fill("100")
    page.get_by_label("Cycles").fill("1")
    run_tab(page, "Dreaming")
    assert svg_of(answer.get_by_alt_text("Action error")).count("<circle") == 2
    expect_pictures_to_load(page)
    expect_accessible(page)
    expect_to_enlarge(page, answer.get_by_alt_text("Action error"))


@pytest.mark.parametrize(
    ("form", "theory"),
    [
        ("Popper", r"grandparent\(A,B\) :- parent.*3 of 3"),
        ("Aleph", r"grandparent\(A,B\) :- parent.*3 of 3"),
        ("CSV", r"is_walked\(A\) :- .*4 of 4"),
    ],
)
def test_each_form_of_ilp_task_has_a_sample(page, form, theory):
    page.get_by_role("tab", name="ILP").click()
    page.get_by_role("combobox", name="Form").select_option(form)
    expect(run_tab(page, "ILP")).to_contain_text(re.compile(theory, re.S))
    if form == "CSV":
        expect_accessible(page)


def test_ilp_files_are_opened_and_its_advice_can_be_taken(page, tmp_path):
    texts = {
        "free.b": ":- modeh(1, free(+who)).\n:- modeb(1, busy(+who)).\nbusy(cy). busy(di).\n",
        "free.f": "free(zoé).\nfree(bob).\n",
        "free.n": "free(cy).\nfree(di).\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    page.get_by_role("tab", name="ILP").click()
    page.get_by_label("Bias (bias.pl)").fill("% mine")
    choose_files(page, "Open a task", [tmp_path / "free.b", tmp_path / "free.f"])
    expect(page.locator(".file")).to_have_count(2)
    expect(page.get_by_label("Positives (free.f)")).to_have_value(texts["free.f"])
    send_file(page.locator("#ilp h2"), "drop", tmp_path / "free.n")
    expect(page.locator(".file")).to_have_count(3)
    answer = run_tab(page, "ILP")
    expect(answer).to_contain_text("set negation to true")
    page.get_by_text("Settings").click()
    page.get_by_label("negation").select_option("true")
    expect_accessible(page)
    expect(run_tab(page, "ILP")).to_contain_text("2 of 2 positive")

    page.get_by_label("Positives (free.f)").fill("free(zoé).\nfree(bob).\nfree(((.")
    run_tab(page, "ILP")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"free\.f\D*3"))
    expect(page.locator("#ilp .line-numbers").nth(1)).to_have_attribute("data-numbers", "1\n2\n3")
    asked = answer_next(page, False)
    choose_files(page, "Open a task", tmp_path / "free.f")
    (tmp_path / "old.pl").write_bytes("zoé.".encode("latin-1"))
    choose_files(page, "Open a task", tmp_path / "old.pl")
    expect(page.get_by_text("old.pl is not UTF-8")).to_be_visible()
    assert asked == ["Discard the text of free.f?"]
    page.get_by_role("combobox", name="Form").select_option("Popper")
    expect(page.get_by_label("Bias (bias.pl)")).to_have_value("% mine")
