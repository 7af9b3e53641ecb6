"""The facts about drawings, and what terms say of the things in them."""

from whichside.common.call import Call
from whichside.common.context import Context
from whichside.logo.interpreter import Run, run
from whichside.rules.evaluation import Evaluator
from whichside.rules.syntax import parse
from whichside.transducer.perception.scene import Scene
from whichside.transducer.perception.things import Batch
from whichside.transducer.tabulation import tabulate
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse


def facts_of(*panels, rules=(), only_for_rules=False):
    """Each panel is a program's source or a drawing."""
    runs = (run(each) if isinstance(each, str) else Run(each, ()) for each in panels)
    batch = Batch(list(map(Scene, runs)), {}, ["forward", "arc"])
    return tabulate(batch, rules, Call(), only_for_rules)


def column(facts, kind, term):
    """The term's value for each x of the kind. A name alone is said of x."""
    panels = Evaluator(facts)
    return panels.value(parse(term if "(" in term else f"{term}(x)"), panels.every(kind, "x"))


def dreams(count, seed):
    request = DreamDrawingsRequest(count=count, seed=seed)
    return [dream.source for dream in Context().ask(request, DreamDrawingsResponse).dreams]
