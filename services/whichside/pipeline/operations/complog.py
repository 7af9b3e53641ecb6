"""CompLog: how unexpected a situation is, and the questions built on that."""

from typing import Any, TypeVar

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from whichside.api import (
    ComplogAbduce,
    ComplogAbduction,
    ComplogAnswer,
    ComplogAugment,
    ComplogDescribe,
    ComplogDescription,
    ComplogDisjoin,
    ComplogDisjunction,
    ComplogImport,
    ComplogNegate,
    ComplogNegation,
    ComplogQuery,
    ComplogRank,
    ComplogRanking,
    ComplogSetting,
    ComplogText,
    Model,
)
from whichside.common.context import Context
from whichside.pipeline.operation import Operation
from whichside.v1 import complog_pb2 as pb

Reply = TypeVar("Reply", bound=Model)


def _message_fields(request: Model) -> dict[str, Any]:
    """The models and the messages have the same field names, a little differently nested."""
    fields = request.model_dump()
    if "augmentation" in fields:
        fields["augmentation"] = f"AUGMENTATION_{fields['augmentation'].upper()}"
    if isinstance(request, ComplogSetting):
        fields["setting"] = {name: fields.pop(name) for name in ComplogSetting.model_fields}
    for name in {"situations", "alternatives"} & fields.keys():
        fields[name] = [{"goals": goals} for goals in fields[name]]
    return fields


def _operation(
    name: str, request: type[Model], message: type[Message], reply: type[Reply], doc: str
) -> Operation[Any, Reply]:
    def run(asked: Model, context: Context) -> Reply:
        response = context.ask(message(**_message_fields(asked)), Message)
        fields = MessageToDict(
            response, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
        )
        return reply.model_validate(fields.pop("score", {}) | fields)

    run.__doc__ = doc
    return Operation(f"complog_{name}", f"/v1/complog/{name}", request, reply, run)


OPERATIONS: list[Operation[Any, Any]] = [
    _operation(
        "query",
        ComplogQuery,
        pb.QueryProgramRequest,
        ComplogAnswer,
        "Both complexities of a situation, and its unexpectedness, with their witnesses.",
    ),
    _operation(
        "rank",
        ComplogRank,
        pb.RankQueriesRequest,
        ComplogRanking,
        "Scores many situations of one program, most unexpected first.",
    ),
    _operation(
        "abduce",
        ComplogAbduce,
        pb.AbduceRequest,
        ComplogAbduction,
        "The candidate causes of a situation, cheapest first.",
    ),
    _operation(
        "describe",
        ComplogDescribe,
        pb.DescribeEventRequest,
        ComplogDescription,
        "The most relevant description of an event.",
    ),
    _operation(
        "disjoin",
        ComplogDisjoin,
        pb.DisjoinRequest,
        ComplogDisjunction,
        "The complexity of any one of several situations.",
    ),
    _operation(
        "negate",
        ComplogNegate,
        pb.NegateRequest,
        ComplogNegation,
        "The complexity of something else happening instead of a target.",
    ),
    _operation(
        "augment",
        ComplogAugment,
        pb.AugmentRequest,
        ComplogText,
        "The program, with the model that it lacks derived from the other.",
    ),
    _operation(
        "import",
        ComplogImport,
        pb.ImportProblogRequest,
        ComplogText,
        "Translates ProbLog into CompLog, at a cost of −log2 p.",
    ),
]
