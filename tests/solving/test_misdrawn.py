"""A panel that redraws badly is named, and keeps the problem from being called solved."""

import cv2
import numpy as np

from whichside.api import SolveRequest
from whichside.common.context import Context
from whichside.images.decoding import encode_png
from whichside.pipeline.operations.solve import solve


def discs(count, seed):
    rng, panel = np.random.default_rng(seed), np.full((300, 300), 255, np.uint8)
    for place in range(count):
        cv2.circle(panel, (60 + 150 * place, int(rng.integers(40, 260))), 8 + seed % 5, 0, -1)
    return panel


def solved(left, right):
    request = SolveRequest(left=list(map(encode_png, left)), right=list(map(encode_png, right)))
    return solve(request, Context())


def test_lost_ink_is_named_and_a_scrap_of_frame_is_not():
    left, right = ([discs(count, seed) for seed in range(8)] for count in (1, 2))
    left[0][:, -3:] = 0
    whole = solved(left, right)
    assert (whole.status, whole.misdrawn) == ("solved", [])

    # A hairline this faint is lost beside black ink.
    cv2.polylines(right[2], [np.array([(100, 20), (100, 280)])], False, 228)
    reply = solved(left, right)
    assert (reply.status, [panel.name for panel in reply.misdrawn]) == ("tentative", ["right[2]"])
    assert "redraws right 3" in reply._repr_html_()
