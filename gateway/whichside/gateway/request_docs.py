"""What /docs shows of a request besides its fields: an example that runs, and a form for files."""

import base64
import io
from functools import cache
from typing import Any, get_args, get_origin

import PIL.Image
import PIL.ImageDraw
from pydantic import BaseModel, TypeAdapter
from pydantic.fields import FieldInfo

from whichside.gateway.page.forms import bare_type
from whichside.pipeline.operation import Operation

_FILE = {"type": "string", "format": "binary"}
_PLACES = ((30, 34, 24), (44, 40, 30), (50, 28, 20), (36, 50, 26), (28, 26, 18), (46, 48, 22))


def request_body(operation: Operation[Any, Any]) -> dict[str, Any]:
    """For FastAPI to merge into the route's description."""
    content: dict[str, Any] = {}
    if example := examples().get(operation.kind):
        content["application/json"] = {"example": example}
    if form := _form(operation.request):
        content["multipart/form-data"] = {"schema": form}
    return {"requestBody": {"content": content}}


@cache
def examples() -> dict[str, dict[str, Any]]:
    """By job kind."""
    triangles, squares = ([_polygon(place, corners) for place in _PLACES] for corners in (3, 4))
    sides = {"left": triangles, "right": squares}
    query = [_polygon((40, 40, 28), 3)]
    rule = {"term": "some(x in figures: triangle(x))"}
    square = "(repeat 4 (forward 30) (turn 90))"
    return {
        "solve": sides | {"queries": query},
        "check": sides | {"rule": rule["term"]},
        "classify": {"groups": {"triangles": triangles, "squares": squares}, "queries": query},
        "describe": {"panels": triangles, "queries": query},
        "odd_one_out": {"panels": [*triangles[:3], squares[3], *triangles[4:]]},
        "apply": {"rule": rule, "panels": [*query, squares[0]]},
        "export": sides | {"format": "pdf"},
        "panels": {"queries": query},
        "synthesize": {"panels": query},
        "render": {"source": square},
        "transduce": {"programs": [square]},
        "complog_query": {"program": "4 :: eagle. 12 :: #eagle.", "goals": ["eagle"]},
    }


def _polygon(circle: tuple[int, int, int], corners: int) -> str:
    """Small, so that the example stays short."""
    image = PIL.Image.new("1", (80, 80), 1)
    PIL.ImageDraw.Draw(image).regular_polygon(circle, corners, circle[0], outline=0, width=2)
    file = io.BytesIO()
    image.save(file, "PNG", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


def _form(request: type[BaseModel]) -> dict[str, Any] | None:
    """None if it has no field that a file would fill."""
    fields = {name: _form_field(field) for name, field in request.model_fields.items()}
    if not any(_FILE in (schema, schema.get("items")) for schema in fields.values()):
        return None
    return {
        "type": "object",
        "properties": {
            name: schema | {"description": request.model_fields[name].description}
            for name, schema in fields.items()
            if schema
        },
        "required": [name for name, field in request.model_fields.items() if field.is_required()],
    }


def _form_field(field: FieldInfo) -> dict[str, Any]:
    """Empty for one that is better sent in JSON."""
    kind = bare_type(field.annotation)
    container = get_origin(kind)
    member = bare_type(get_args(kind)[-1]) if container in (list, dict) else kind
    if member is bytes or (container is dict and member is str):
        return {"type": "array", "items": _FILE, "example": []} if container else _FILE
    if isinstance(member, type) and issubclass(member, BaseModel):
        return {} if container else _FILE
    if container is dict:
        return {}
    schema = TypeAdapter(kind).json_schema()
    # Swagger UI makes up a value for a field that has no example, and sends it.
    default = field.get_default(call_default_factory=True)
    return schema | {"example": default or ([] if container is list else "")}
