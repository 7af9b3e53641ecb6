"""How `solve` and `apply` print the sides of new drawings."""

from collections.abc import Sequence

from whichside.api import Prediction


def print_predictions(names: Sequence[str], predictions: Sequence[Prediction]) -> None:
    for name, prediction in zip(names, predictions, strict=True):
        chance = max(prediction.probability_left, 1 - prediction.probability_left)
        print(f"{prediction.side:<5} {min(chance, 0.99):4.0%}  {name}")
