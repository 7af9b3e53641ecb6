"""How `solve` and `apply` print the sides of new drawings."""

from collections.abc import Sequence

from whichside.api import Layout, Prediction
from whichside.cli.asking import percent


def print_predictions(
    names: Sequence[str], predictions: Sequence[Prediction], layout: Layout | None = None
) -> None:
    name_of = (layout or Layout()).name_of
    width = max(len(name_of("left")), len(name_of("right")))
    for name, prediction in zip(names, predictions, strict=True):
        chance = max(prediction.probability_left, 1 - prediction.probability_left)
        note = "" if prediction.applies else "  (the rule does not apply)"
        print(f"{name_of(prediction.side):<{width}} {percent(chance)}  {name}{note}")
