"""Several named groups: a rule for each, and the group of each new panel."""

import numpy as np

from whichside.api import ClassifyReply, ClassifyRequest, GroupPrediction
from whichside.api.classifying import MAX_EXAMPLES, MAX_GROUPS
from whichside.api.solving import MAX_QUERIES
from whichside.common.context import Context
from whichside.common.errors import InvalidInputError, LimitExceededError
from whichside.images.decoding import encode_png
from whichside.images.groups import read_group_panels, read_groups_zip
from whichside.pipeline.asking.sorter import Sorter
from whichside.pipeline.asking.study import Study
from whichside.pipeline.familiarity import are_familiar
from whichside.pipeline.misdrawn import misdrawn_panels, status_given
from whichside.pipeline.operation import Operation
from whichside.scoring.voting import are_blank


def classify(request: ClassifyRequest, context: Context) -> ClassifyReply:
    """Finds a rule for each of several groups, and sorts the queries among them."""
    context.progress("reading", 0, 4)
    files, sent = _files(request)
    fields, queries = read_group_panels({f"groups.{n}": own for n, own in files.items()}, sent)
    groups = np.repeat(np.arange(len(files)), [len(own) for own in files.values()])
    study = Study.of(fields, request, context)
    sorter = Sorter.learned(study, groups, request.effort)
    reply = ClassifyReply(rules={}, statuses={}, predictions=[], misdrawn=study.misdrawn)
    for name, (rule, status) in zip(files, sorter.rules(study, list(files)), strict=True):
        reply.rules[name], reply.statuses[name] = rule, status_given(study.misdrawn, status)
    if queries:
        context.progress("sorting", 3, 4)
        seen = study.advice.perceive({"queries": queries}, [])
        reply.misdrawn += misdrawn_panels(seen)
        all_chances = sorter.probabilities(seen, study.advice, context.call)
        fitting = sorter.blanks_seen | ~are_blank(seen.evaluator)
        if all(rules := list(reply.rules.values())):
            fitting &= np.any([are_familiar(seen.evaluator, r.saved) for r in rules if r], axis=0)
        for chances, applies in zip(all_chances, fitting.tolist(), strict=True):
            by_name = dict(zip(files, chances.round(9).tolist(), strict=True))
            best = list(files)[int(chances.argmax())]
            reply.predictions.append(
                GroupPrediction(group=best, probabilities=by_name, applies=applies)
            )
    if "panels" in request.include:
        reply.queries = list(map(encode_png, queries))
        reply.examples = {
            name: study.explain(ranked[0].rule if ranked else None, field=field)
            for name, field, ranked in zip(files, fields, sorter.ranked, strict=True)
        }
    return reply


def _files(request: ClassifyRequest) -> tuple[dict[str, list[bytes]], list[bytes]]:
    """The groups and the queries."""
    groups, queries, field = request.groups, request.queries, "groups"
    if request.archive is not None:
        if groups:
            raise InvalidInputError("send either groups or archive, but not both")
        files, field = read_groups_zip(request.archive, "archive"), "archive"
        groups = {name: list(own.values()) for name, own in files.groups.items()}
        queries = [*files.queries.values(), *queries]
    if len(groups) < 2:
        raise InvalidInputError("groups needs at least two groups. For one, use describe")
    for noun, count, limit in (
        ("groups", len(groups), MAX_GROUPS),
        ("examples", sum(map(len, groups.values())), MAX_EXAMPLES),
        ("queries", len(queries), MAX_QUERIES),
    ):
        if count > limit:
            raise LimitExceededError(f"{field} has {count} {noun}: the limit is {limit}")
    return groups, queries


OPERATIONS = [
    Operation("classify", "/v1/classify", ClassifyRequest, ClassifyReply, classify, deadline_s=300)
]
