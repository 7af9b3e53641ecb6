"""The remote procedures of complog.proto.

Those that read text import their work when called: a Bongard solve needs no parser.
"""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

from whichside.common import complog_limits as limits
from whichside.common.call import Call
from whichside.complog import ranking
from whichside.complog.model import Augmentation, MindRule
from whichside.v1 import complog_pb2 as pb

if TYPE_CHECKING:
    from whichside.complog.reasoner import Reasoner


def rank_situations(request: pb.RankSituationsRequest, call: Call) -> pb.RankSituationsResponse:
    rules = [MindRule(r.cost, tuple(r.conditions), (r.conclusion,)) for r in request.mind]
    return pb.RankSituationsResponse(**ranking.rank(rules, request.situations, call)._asdict())


def query_program(request: pb.QueryProgramRequest, call: Call) -> pb.QueryProgramResponse:
    score = asdict(_reasoner(request.setting, call).query(request.goals, request.pictures))
    details = {name: score.pop(name) for name in ("evidence", "world", "mind")}
    return pb.QueryProgramResponse(score=pb.SituationScore(**score), **details)


def rank_queries(request: pb.RankQueriesRequest, call: Call) -> pb.RankQueriesResponse:
    from whichside.complog.uses.alternatives import rank

    scores = rank(_reasoner(request.setting, call), [each.goals for each in request.situations])
    return pb.RankQueriesResponse(ranking=[pb.SituationScore(**asdict(each)) for each in scores])


def abduce(request: pb.AbduceRequest, call: Call) -> pb.AbduceResponse:
    from whichside.complog.uses import abduction

    most = request.most or limits.DEFAULT_EXPLANATIONS
    found = abduction.abduce(_reasoner(request.setting, call), request.goals, most)
    return pb.AbduceResponse(**asdict(found))


def describe_event(request: pb.DescribeEventRequest, call: Call) -> pb.DescribeEventResponse:
    from whichside.complog.uses.description import describe

    found = describe(_reasoner(request.setting, call), request.observed)
    return pb.DescribeEventResponse(**asdict(found))


def disjoin(request: pb.DisjoinRequest, call: Call) -> pb.DisjoinResponse:
    from whichside.complog.uses import alternatives

    situations = [each.goals for each in request.alternatives]
    found = alternatives.disjoin(_reasoner(request.setting, call), situations)
    return pb.DisjoinResponse(**asdict(found))


def negate(request: pb.NegateRequest, call: Call) -> pb.NegateResponse:
    from whichside.complog.uses import alternatives

    reasoner = _reasoner(request.setting, call)
    margins = request.costlier_by, request.cheaper_by
    found = alternatives.negate(reasoner, request.target, request.among, *margins)
    return pb.NegateResponse(**asdict(found))


def augment(request: pb.AugmentRequest, call: Call) -> pb.AugmentResponse:
    from whichside.complog.language import augmentation, parser, writing

    program = augmentation.augment(parser.parse(request.program, call), _mode(request.augmentation))
    return pb.AugmentResponse(program=writing.write(program))


def import_problog(request: pb.ImportProblogRequest, call: Call) -> pb.ImportProblogResponse:
    from whichside.complog.language import problog, writing

    program = problog.from_problog(request.problog, call)
    return pb.ImportProblogResponse(program=writing.write(program))


def _mode(augmentation: pb.Augmentation.ValueType) -> Augmentation:
    return "catalyst" if augmentation == pb.AUGMENTATION_CATALYST else "race"


def _reasoner(setting: pb.ProgramSetting, call: Call) -> Reasoner:
    from whichside.complog.reasoner import Reasoner

    timeout_s = setting.timeout_s or limits.DEFAULT_TIMEOUT_S
    return Reasoner(setting.program, _mode(setting.augmentation), setting.evidence, timeout_s, call)
