"""Learning across problems: quantities that recur in solved rules are remembered, and cost less."""

from collections import Counter
from collections.abc import Sequence

from whichside.api import Concept, ConceptFile
from whichside.api.concepts import MAX_CONCEPTS
from whichside.rules.binders import QUANTIFIERS
from whichside.rules.operators import COMPARISONS
from whichside.rules.scales import compared
from whichside.rules.syntax import text_of
from whichside.rules.terms import TRUE, Term, tests_of


def learn_concepts(rules: Sequence[Term]) -> ConceptFile:
    """`rules` holds the rule of each solved problem."""
    each = (dict.fromkeys(map(_quantity, tests_of(rule))) for rule in rules)
    uses = Counter(text_of(term) for terms in each for term in terms if isinstance(term, tuple))
    recurring = ((term, count) for term, count in uses.most_common(MAX_CONCEPTS) if count > 1)
    concepts = [Concept(term=term, share=(count - 1) / len(rules)) for term, count in recurring]
    return ConceptFile(format_version=2, concepts=concepts)


def _quantity(test: Term) -> Term:
    """What it measures or counts, without its threshold."""
    if not isinstance(test, tuple):
        return test
    if test[0] in COMPARISONS:
        return compared(test)[0]
    if test[0] in QUANTIFIERS:
        is_bare = test[4] == TRUE
        return ("count", *test[1:4]) if is_bare else ("most", *test[1:4], _quantity(test[4]))
    return ("when", test, 1.0)
