from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from real_stack import free_port

from whichside.api import STAGES
from whichside.client import EVERYTHING, Client, save_report, save_rule
from whichside.client.pictures import file_of, listed
from whichside.common.errors import InvalidInputError, UnavailableError
from whichside.images.decoding import decode

EXAMPLES = Path(__file__).parents[2] / "examples"
ABOVE = EXAMPLES / "triangle-above-square"
PANEL = ABOVE / "left/1.png"


@pytest.fixture(scope="module")
def solved():
    return Client().solve(ABOVE, include=EVERYTHING)


@pytest.fixture(params=["in process", "server"])
def url(request):
    return request.getfixturevalue("server_url") if request.param == "server" else None


@pytest.mark.parametrize(
    "form",
    [
        PIL.Image.fromarray,
        lambda gray: PIL.Image.fromarray(gray).convert("CMYK"),
        lambda gray: gray,
        lambda gray: gray.astype(int),
        lambda gray: gray.astype(np.uint16) * 257,
        lambda gray: gray / 255,
        lambda gray: gray < 128,
        lambda gray: gray[..., None],
        lambda gray: np.dstack([gray] * 3),
        lambda gray: np.dstack([0 * gray] * 3 + [255 - gray]),
    ],
)
def test_each_form_of_picture_gives_the_same_pixels(form):
    gray = np.full((20, 30), 255, np.uint8)
    gray[3:9, 5:20] = 0
    (picture,) = listed(form(gray))
    np.testing.assert_array_equal(decode(file_of(picture, "x"), "x"), gray)


def test_a_mix_of_forms_gives_the_folders_result(url, solved):
    forms = [
        str,
        Path,
        Path.read_bytes,
        PIL.Image.open,
        lambda path: np.array(PIL.Image.open(path)),
    ]
    left = [forms[n % 5](path) for n, path in enumerate(sorted((ABOVE / "left").iterdir()))]
    stages = []
    with Client(url, progress=lambda stage, done, total: stages.append(stage)) as client:
        reply = client.solve(left=left, right=ABOVE / "right", queries=ABOVE / "queries")
    assert (reply.rule, reply.predictions) == (solved.rule, solved.predictions)
    assert tuple(dict.fromkeys(stages)) == STAGES


@pytest.mark.parametrize("progress", [None, lambda *_: None], ids=["direct", "as a job"])
def test_errors_are_the_same_everywhere(url, progress):
    with pytest.raises(InvalidInputError, match=r"right\[0\] is not an image"):
        Client(url, progress=progress).solve(left=PANEL, right=[b"hello"])


def test_mistakes_in_arguments_are_named():
    with pytest.raises(InvalidInputError, match=r"left\[0\] is not a picture"):
        Client().solve(left=[np.zeros((3, 9, 9))], right=PANEL)
    with pytest.raises(InvalidInputError, match=r"right\[0\] .* NaN"):
        Client().solve(left=PANEL, right=np.full((9, 9), np.nan))
    with pytest.raises(InvalidInputError, match="the rule is None"):
        Client().apply(None, PANEL)
    with pytest.raises(InvalidInputError, match="width"):
        Client().render("", width=0)


def test_a_server_that_is_down_is_named():
    with pytest.raises(UnavailableError, match="cannot reach http://127"):
        Client(f"127.0.0.1:{free_port()}").solve(ABOVE)


@pytest.mark.parametrize("address", ["", "127.0.0.1:99999", "ftp://127.0.0.1", "127.0.0.1:port"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InvalidInputError, match="is not a server's address"):
        Client(address)


def test_a_wrong_path_or_an_unsendable_key_is_named(server_url):
    with pytest.raises(UnavailableError, match="/docs/v1/render: check the server's address"):
        Client(f"{server_url}/docs").render("")
    with pytest.raises(InvalidInputError, match="API key"):
        Client(server_url, api_key="clé")


def test_a_damaged_picture_is_named_as_it_was_given(url, solved, tmp_path, monkeypatch):
    monkeypatch.setattr("whichside.client.pictures._BATCH_FILES", 2)
    cut = tmp_path / "cut.png"
    cut.write_bytes(PANEL.read_bytes()[:200])
    client = Client(url)
    for ask in (
        lambda: client.solve(ABOVE, queries=cut),
        lambda: client.solve(left=PANEL, right=[PANEL, cut]),
        lambda: client.synthesize([PANEL, cut]),
        lambda: client.dream(like=cut),
        lambda: client.apply(solved.rule, [PANEL, PANEL, cut]),
    ):
        with pytest.raises(InvalidInputError, match=r"cut\.png is a damaged image"):
            ask()
    with pytest.raises(InvalidInputError, match=r"^drawings\[2] is a damaged image"):
        client.apply(solved.rule, [PANEL, PANEL, cut.read_bytes()])


def test_large_files_go_to_a_server_in_requests_that_it_accepts(server_url, solved):
    padded = PANEL.read_bytes() + bytes(10 << 20)
    reply = Client(server_url).apply(solved.rule, [padded] * 6)
    assert [each.side for each in reply.predictions] == ["left"] * 6


def test_a_saved_rule_sorts_more_drawings_than_one_request_holds(solved, tmp_path, monkeypatch):
    monkeypatch.setattr("whichside.client.pictures._BATCH_FILES", 5)
    save_rule(solved.rule, tmp_path / "rule.json")
    reply = Client().apply(tmp_path / "rule.json", [ABOVE / "left", ABOVE / "right"])
    assert [each.side for each in reply.predictions] == ["left"] * 6 + ["right"] * 6


def test_a_rule_from_a_later_version_is_refused(solved, tmp_path):
    path = tmp_path / "rule.json"
    path.write_text(
        solved.rule.saved.model_copy(update={"format_version": 3}).model_dump_json(warnings=False)
    )
    with pytest.raises(InvalidInputError, match="format_version"):
        Client().apply(path, PANEL)


def test_the_other_methods_reach_their_operations(tmp_path):
    client = Client()
    drawn = client.synthesize(PANEL)
    source, width = drawn.programs[0].source, PIL.Image.open(PANEL).width
    redraw = client.render(source, library=drawn.library, width=width, height=width)
    assert redraw.image == drawn.programs[0].redraw
    assert "has_info(" in client.transduce([source], library=drawn.library).prolog
    assert len(client.panels(EXAMPLES / "sheet.png").right) == 6
    learned = client.learn_library(ABOVE / "left")
    assert 0 < learned.tokens_after <= learned.tokens_before
    assert client.query_complog("4 :: eagle. 12 :: #eagle.", ["eagle"]).unexpectedness == 8
    assert len(client.dream(2).dreams) == 2
    assert len(client.dreaming_experiment(cycles=3, runs=1).awake.reward) == 3
    task = tmp_path / "bk.pl", tmp_path / "exs.pl", tmp_path / "bias.pl"
    texts = "q(a).", "pos(p(a)). neg(p(b)).", "head_pred(p,1). body_pred(q,1)."
    for path, text in zip(task, texts, strict=True):
        path.write_text(text)
    for files in (task, tmp_path):
        assert client.learn_theory(files).theory.strip() == "p(A) :- q(A)."


def test_replies_show_in_a_notebook(solved):
    assert solved._repr_html_().count("data-panel=") == 14
    assert "<img" in Client().synthesize(PANEL)._repr_html_()
    answer = Client().query_complog("4 :: eagle. 12 :: #eagle.", ["eagle"], pictures=True)
    assert "data:image/svg+xml" in answer._repr_html_()


def test_text_stays_text_in_a_report(solved, tmp_path):
    markup = '"><script>alert(1)</script>'
    reply = solved.model_copy(deep=True)
    reply.rule.left_text = reply.rule.prolog = reply.programs[0].source = markup
    reply.library[0].name = reply.panels[0].reading = reply.panels[0].diagram = markup
    save_report(reply, tmp_path / "report.html", title=markup)
    assert "<script" not in (tmp_path / "report.html").read_text() + reply._repr_html_()


def test_a_reply_with_no_rule_has_a_report():
    reply = Client().solve(left=[PANEL] * 2, right=[PANEL] * 2, queries=PANEL)
    assert reply.status == "unsolved"
    assert "No rule" in reply._repr_html_()
