import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from whichside.client import WhichsideClassifier, estimator
from whichside.common.errors import InvalidInputError

ABOVE = Path(__file__).parents[2] / "examples/triangle-above-square"
X = sorted(ABOVE.glob("left/*")) + sorted(ABOVE.glob("right/*"))
Y = ["over"] * 6 + ["under"] * 6


def test_each_picture_is_read_once_across_folds(monkeypatch):
    read, reads = estimator._read, []
    monkeypatch.setattr(estimator, "_programs", type(estimator._programs)())
    monkeypatch.setattr(estimator, "_read", lambda *given: reads.append(given) or read(*given))
    assert cross_val_score(WhichsideClassifier(effort="quick"), X, Y, cv=3).tolist() == [1, 1, 1]
    assert len(reads) == len(X)


def test_a_clone_is_unfitted_and_a_pickle_predicts_the_same():
    fitted = WhichsideClassifier(effort="quick", without=["size"]).fit(X, Y)
    assert "triangle" in fitted.rules_["over"].text
    queries = [np.array(Image.open(path)) for path in sorted(ABOVE.glob("queries/*"))]
    assert fitted.predict(queries).tolist() == ["over", "under"]
    chances = fitted.predict_proba(queries)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert pickle.loads(pickle.dumps(fitted)).predict_proba(queries) == pytest.approx(chances)
    assert clone(fitted).get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        clone(fitted).predict(queries)


@pytest.mark.parametrize(
    ("pictures", "labels", "message"),
    [
        (X, Y[1:], "12 pictures, but y has 11"),
        (X, ["one"] * 12, "needs 2 to 50"),
        (np.zeros((12, 64)), Y, "reshape"),
        ([X[0], b"words"], [0, 1], r"X\[1\]"),
    ],
)
def test_bad_input_is_named(pictures, labels, message):
    with pytest.raises((ValueError, InvalidInputError), match=message):
        WhichsideClassifier().fit(pictures, labels)
