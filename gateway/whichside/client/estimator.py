"""Classify, as a scikit-learn estimator. It needs `pip install "whichside[sklearn]"`."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from whichside import api
from whichside.api.classifying import MAX_EXAMPLES, MAX_GROUPS
from whichside.client.knowledge import Definitions, knowledge_fields
from whichside.client.pictures import Picture, file_of
from whichside.common.arrays import Floats
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError
from whichside.images.panels import read_panels
from whichside.pipeline.asking.advice import Advice
from whichside.pipeline.asking.sorter import Sorter
from whichside.pipeline.asking.study import Study
from whichside.pipeline.solving import perceiving
from whichside.v1.synthesis_pb2 import SynthesizeResponse

MOST_REMEMBERED = 20_000
BATCH = 200

_lock = threading.Lock()
_programs: OrderedDict[bytes, str] = OrderedDict()
"""By the digest of a picture's file. It is no estimator's own, as each fold has a clone."""


class WhichsideClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`X` is a sequence of pictures: paths, files' bytes, PIL images or arrays.

    After `fit`, `rules_` has each class's rule or None, and `statuses_` how far to trust it.
    """

    def __init__(
        self,
        *,
        effort: api.Effort = "normal",
        define: Definitions | Iterable[Definitions] = (),
        without: str | Iterable[str] = (),
        about: str | Iterable[str] = (),
    ) -> None:
        self.effort = effort
        self.define = define
        self.without = without
        self.about = about

    def fit(self, X: Iterable[Picture], y: ArrayLike) -> Self:
        pictures, labels = _listed(X), column_or_1d(y, warn=True)
        check_classification_targets(labels)
        classes, groups = np.unique(labels, return_inverse=True)
        if len(pictures) != len(labels):
            raise ValueError(f"X has {len(pictures)} pictures, but y has {len(labels)} labels")
        if not 2 <= len(classes) <= MAX_GROUPS:
            raise ValueError(f"y has {len(classes)} class(es): it needs 2 to {MAX_GROUPS}")
        if len(pictures) > MAX_EXAMPLES:
            raise ValueError(f"X has {len(pictures)} pictures: the limit is {MAX_EXAMPLES}")
        given = knowledge_fields(
            {"define": self.define, "without": self.without, "about": self.about}
        )
        request, context = (
            api.ClassifyRequest.model_validate(given | {"effort": self.effort}),
            Context(),
        )
        drawn = perceiving.draw_again(_programs_of(pictures), context, invent=True)
        advice = Advice(request, drawn.library, context)
        study = Study(_fields(pictures), drawn, advice, context)
        sorter = Sorter.learned(study, groups, request.effort)
        found = sorter.rules(study, list(map(str, classes)))
        self.rules_ = {c: rule for c, (rule, _) in zip(classes.tolist(), found, strict=True)}
        self.statuses_ = {c: status for c, (_, status) in zip(classes.tolist(), found, strict=True)}
        self.classes_, self._sorter, self._request = classes, sorter, request
        self._library = SynthesizeResponse(library=drawn.library).SerializeToString()
        return self

    def predict_proba(self, X: Iterable[Picture]) -> Floats:
        check_is_fitted(self)
        pictures, context = _listed(X), Context()
        library = SynthesizeResponse.FromString(self._library).library
        advice, found = Advice(self._request, library, context), [np.zeros((0, len(self.classes_)))]
        for start in range(0, len(pictures), BATCH):
            batch = pictures[start : start + BATCH]
            drawn = perceiving.draw_again(_programs_of(batch, start), context, known=library)
            seen = advice.describe(_fields(batch), drawn)
            found.append(self._sorter.probabilities(seen, advice, context.call))
        return np.vstack(found)

    def predict(self, X: Iterable[Picture]) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = tags.input_tags.string = True
        return tags


def _listed(pictures: Any) -> list[Picture]:
    if isinstance(pictures, str | bytes) or not isinstance(pictures, Iterable):
        raise ValueError("X must be a sequence of pictures: put a single one in a list")
    if getattr(pictures, "ndim", 1) == 2:
        table = np.asarray(pictures)
        if table.shape[1] != 1:
            raise ValueError("X has flat rows: reshape it to pictures × height × width")
        return list(table[:, 0])
    return list(pictures)


def _fields(pictures: list[Picture]) -> perceiving.Fields:
    """Only their number matters, once they have programs."""
    return {"X": [np.zeros((0, 0), np.uint8)] * len(pictures)}


def _programs_of(pictures: list[Picture], start: int = 0) -> list[str]:
    found = []
    for index, picture in enumerate(pictures, start):
        file = file_of(picture, f"X[{index}]")
        digest = hashlib.sha256(file).digest()
        with _lock:
            source = _programs.get(digest)
        if source is None:
            source = _read(file, index)
        with _lock:
            _programs[digest] = source
            _programs.move_to_end(digest)
            if len(_programs) > MOST_REMEMBERED:
                _programs.popitem(last=False)
        found.append(source)
    return found


def _read(file: bytes, index: int) -> str:
    try:
        return perceiving.draw({"X": read_panels([file], "X")}, [], Context()).programs[0].source
    except InvalidInputError as error:
        raise type(error)(str(error).replace("X[0]", f"X[{index}]")) from None
