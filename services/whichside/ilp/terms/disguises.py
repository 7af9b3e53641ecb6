"""A total of sizes leaves a wider gap than the count that causes it, and would outrank it."""

from whichside.rules.evaluation import Evaluator
from whichside.rules.terms import Term, head_of, parts_of


def is_count_in_disguise(rule: Term, examples: Evaluator) -> bool:
    """Whether it adds up a measure of some things, where their number alone parts the examples."""
    if head_of(rule) == "not":
        rule = parts_of(rule)[0]
    match rule:
        case (">" | ">=" | "<" | "<=" as name, quantity, float()):
            if (tally := _counting(quantity)) != quantity:
                counts, is_high = examples.number(tally), examples.holds(rule) == (name[0] == ">")
                low, high = counts[~is_high], counts[is_high]
                return bool(len(low) and len(high) and low.max() < high.min())
    return False


def _counting(quantity: Term) -> Term:
    match quantity:
        case ("sum", *binding, body) if head_of(body) != "count":
            return ("count", *binding)
        case ("least" | "most" as name, *binding, body):
            return (name, *binding, _counting(body))
    return quantity
