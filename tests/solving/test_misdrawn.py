"""A panel that redraws badly is named, and keeps the problem from being called solved."""

import cv2
import numpy as np
import page_drawing

from whichside.api import SavedRule, SolveRequest
from whichside.client import Client
from whichside.common.context import Context
from whichside.images.decoding import encode_png
from whichside.pipeline.operations.solve import solve


def discs(count, seed):
    rng, panel = np.random.default_rng(seed), np.full((300, 300), 255, np.uint8)
    for x in rng.permutation([40, 160, 210, 260])[:count].tolist():
        cv2.circle(panel, (x, int(rng.integers(40, 260))), int(rng.integers(8, 20)), 0, -1)
    return panel


def solved(left, right, queries=()):
    left, right, queries = (list(map(encode_png, each)) for each in (left, right, queries))
    return solve(SolveRequest(left=left, right=right, queries=queries), Context())


def test_lost_ink_is_named_and_a_scrap_of_frame_is_not():
    left, right = ([discs(count, seed) for seed in range(8)] for count in (1, 2))
    left[0][:, -3:] = 0
    whole = solved(left, right)
    assert (whole.status, whole.misdrawn) == ("solved", [])

    assert whole.rule.left_text == "there is one figure"

    # A hairline this faint is lost beside black ink.
    cv2.polylines(right[2], [np.array([(100, 20), (100, 280)])], False, 228)
    reply = solved(left, right)
    assert (reply.status, [panel.name for panel in reply.misdrawn]) == ("tentative", ["right[2]"])
    assert "redraws right 3" in reply._repr_html_()


def test_a_misdrawn_query_is_named_and_leaves_the_rule_solved():
    left, right = ([discs(count, seed) for seed in range(8)] for count in (1, 2))
    queries = [discs(1, 8), discs(1, 10)]
    cv2.polylines(queries[1], [np.array([(100, 20), (100, 280)])], False, 228)
    reply = solved(left, right, queries)
    assert (reply.status, [panel.name for panel in reply.misdrawn]) == ("solved", ["queries[1]"])
    applied = Client().apply(reply.rule, queries)
    assert [panel.name for panel in applied.misdrawn] == ["panels[1]"]


def test_apply_erases_labels_as_the_examples_or_the_drawings_show_them():
    plain = [discs(count, seed) for count in (1, 2) for seed in range(8)][2:14]
    numbered = page_drawing.leaves(plain, "numbered", np.random.default_rng(0))

    def sides(examples, drawings):
        stored = solved(examples[:6], examples[6:]).rule.saved.model_dump_json()
        reply = Client().apply(SavedRule.model_validate_json(stored), drawings)
        return [each.side for each in reply.predictions]

    assert sides(numbered, numbered[:1]) == ["left"]
    assert sides(plain, numbered) == ["left"] * 6 + ["right"] * 6
