"""Problems dreamed for the general ideas of the corpus: where does the search lose them?

    python benchmarks/dreamed.py --cache FOLDER --rows

Each problem's panels are chosen from one pool of dreams: clear cases, with each right panel as
like a left one as the pool allows. An idea that too few dreams show has no problem.
"""

import argparse
from itertools import chain, islice
from pathlib import Path

import development
import numpy as np
import tables
from development import EXAMPLES

from whichside.common.context import Context
from whichside.pipeline.solving.perceiving import facts_of
from whichside.rules.cost import cost_of
from whichside.rules.evaluation import Evaluator
from whichside.rules.facts import concatenate, from_message, only_panels, to_message
from whichside.rules.margins import margins
from whichside.rules.operators import COMPARISONS
from whichside.rules.roles import Role, roles_in
from whichside.rules.syntax import parse, text_of
from whichside.rules.terms import TRUE, conjuncts, tests_of
from whichside.scoring import voting
from whichside.scoring.status import status_of
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse
from whichside.v1.facts_pb2 import Facts

POOL, BATCH = 5000, 50
MOST_FIGURES = 12
STYLE = [
    parse(f"count(x in figures if {condition})")
    for condition in ("true", "inner(x)", "not black(x)")
]
CHANCE = 0.2
"""How much of it there is in the choice of a like panel."""
CLEAR = 1.0
"""In just noticeable steps."""
FEWEST_QUERIES, MOST_QUERIES = 2, 8
"""On each side."""
STYLES, VARIATIONS, IDEAS_A_STYLE = 40, 100, 6
SIMPLE = 9.0
"""In bits."""


def pool(cache, seed):
    """The dreams' programs, and their facts."""
    requests = (
        DreamDrawingsRequest(count=BATCH, seed=seed * POOL + batch, in_colour=batch % 5 == 0)
        for batch in range(POOL // BATCH)
    )
    batches = [[d.source for d in Context().ask(r, DreamDrawingsResponse).dreams] for r in requests]
    path = cache / f"pool-{seed}.pb"
    if not path.exists():
        facts = concatenate([facts_of(batch, (), Context()) for batch in batches])
        cache.mkdir(parents=True, exist_ok=True)
        path.write_bytes(to_message(facts).SerializeToString())
    facts, sources = from_message(Facts.FromString(path.read_bytes())), list(chain(*batches))
    counts = facts.tables["figures"].counts
    kept = np.flatnonzero((counts > 0) & (counts <= MOST_FIGURES))
    return [sources[panel] for panel in kept], only_panels(facts, kept)


def looks(idea, dreams):
    """For each dream: its figures, nesting and colour, and how many things meet each condition."""
    roles = [role for _, role in roles_in(idea, dreams.facts)]
    each = [Role(role.kind, part) for role in roles for part in (TRUE, *conjuncts(role.condition))]
    return np.log1p([dreams.number(term) for term in (*STYLE, *(role.tally for role in each))]).T


def dream_problem(idea, dreams, rng):
    """The rows of its examples and then of its queries, or None."""
    steps = np.abs([margins(test, dreams) for test in tests_of(idea)]).min(axis=0)
    is_fair, holds = ~np.isnan(steps), dreams.holds(idea)
    if idea[0] in COMPARISONS and not isinstance(idea[2], float):
        is_fair &= (dreams.number(idea[1]) != 0) & (dreams.number(idea[2]) != 0)
    sides = [np.flatnonzero(is_fair & side) for side in (holds, ~holds)]
    if min(map(len, sides)) < EXAMPLES + FEWEST_QUERIES:
        return None
    # Where the threshold is near the end of a scale, no value can be far past it.
    sides = [side[steps[side] >= min(CLEAR, np.median(steps[side]))] for side in sides]
    rarer, commoner = sorted(sides, key=len)
    size, features = min(len(rarer), EXAMPLES + MOST_QUERIES), looks(idea, dreams)
    chosen, matched = rng.choice(rarer, size, replace=False).tolist(), []
    for panel in chosen:
        unlike = np.abs(features[commoner] - features[panel]).sum(axis=1)
        matched.append(int(commoner[(unlike + CHANCE * rng.gumbel(size=len(unlike))).argmin()]))
        commoner = commoner[commoner != matched[-1]]
    left, right = (chosen, matched) if rarer is sides[0] else (matched, chosen)
    shown = EXAMPLES
    is_enough = size >= shown + FEWEST_QUERIES
    return [*left[:shown], *right[:shown], *left[shown:], *right[shown:]] if is_enough else None


def dreamed_problems(cache, seed=0):
    """By the number of their idea."""
    (sources, facts), rng = pool(cache, seed), np.random.default_rng(seed)
    dreams, problems = Evaluator(facts), {}
    for number, idea in enumerate(development.general_ideas()):
        if panels := dream_problem(idea, dreams, rng):
            own = [sources[panel] for panel in panels]
            problems[number] = development.Problem(only_panels(facts, panels), [idea], own, [])
    return problems


def styled_problems(cache, seed=0):
    """Simple ideas, shown in variations of one drawing, and asked of dreams of every kind.

    Much else parts the sides of such a problem, but only the idea sorts its queries.
    """
    (sources, facts), rng = pool(cache, seed), np.random.default_rng(seed)
    dreams, problems = Evaluator(facts), {}
    simple = [i for i in development.general_ideas() if cost_of(i, facts).bits < SIMPLE]
    queries = {i: rows[2 * EXAMPLES :] for i in simple if (rows := dream_problem(i, dreams, rng))}
    for origin in rng.choice(np.flatnonzero(facts.tables["figures"].counts < 4), STYLES).tolist():
        request = DreamDrawingsRequest(count=VARIATIONS, style=[sources[origin]], temperature=0.4)
        found = Context().ask(request, DreamDrawingsResponse).dreams
        variations = [dream.source for dream in found if dream.HasField("parent")]
        style = Evaluator(facts_of(variations, (), Context()))
        ideas = (list(queries)[place] for place in rng.permutation(len(queries)))
        shown = ((i, rows[: 2 * EXAMPLES]) for i in ideas if (rows := dream_problem(i, style, rng)))
        for idea, rows in islice(shown, IDEAS_A_STYLE):
            panels = concatenate(
                [only_panels(style.facts, rows), only_panels(facts, queries[idea])]
            )
            own = [variations[row] for row in rows]
            problems[len(problems)] = development.Problem(panels, [idea], own, [])
    return problems


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=1, help="the ranking was fitted on seed 0")
    parser.add_argument("--rows", action="store_true", help="list the problems that are lost")
    args = parser.parse_args()
    outcomes, lost = [], []
    for problem in dreamed_problems(args.cache, args.seed).values():
        whole = problem.whole()
        candidates = whole.candidates()
        ranked = whole.ranked(candidates)
        on_left = np.arange(len(whole.queries.facts)) < len(whole.queries.facts) / 2
        sides = [each.side == "left" for each in voting.vote(ranked, whole.queries)]
        # A rule that sorts every query rightly is the idea in other words, or as good.
        alike = [rule for rule in candidates if (whole.queries.holds(rule) == on_left).all()]
        is_first = bool(ranked) and ranked[0].rule in alike
        is_solved = status_of(ranked) == "solved"
        outcomes.append(
            (bool(alike), is_first, np.mean(sides == on_left), is_solved, is_solved and is_first)
        )
        if not is_first:
            first = text_of(ranked[0].rule) if ranked else ""
            lost.append(
                f"not {'first' if alike else 'found'}\t{text_of(problem.ideas[0])}\t{first}"
            )
    found, first, right, solved, rightly_solved = np.sum(outcomes, axis=0)
    tables.header("Problems", "Found", "First", "Queries right", "Solved", "Solved and first")
    counts = (f"{count:.0f}" for count in (found, first, solved, rightly_solved))
    tables.row(len(outcomes), next(counts), next(counts), f"{right / len(outcomes):.1%}", *counts)
    print("\n".join(lost) * args.rows)


if __name__ == "__main__":
    main()
