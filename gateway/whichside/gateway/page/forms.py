"""Reads a multipart form, as `curl -F left=@1.png -F left=@2.png` sends, into any request."""

import json
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel
from starlette.datastructures import FormData, UploadFile

from whichside.common.errors import InvalidInputError
from whichside.common.text import decode_text

Request = TypeVar("Request", bound=BaseModel)
Part = UploadFile | str


async def request_from_form(form: FormData, model: type[Request]) -> Request:
    """A list is a repeated field, a mapping is files by name, and a nested object is JSON."""
    parts: dict[str, list[Part]] = {}
    for key, part in form.multi_items():
        parts.setdefault(key.removesuffix("[]"), []).append(part)
    values = {}
    for name, given in parts.items():
        field = model.model_fields.get(name)
        if field and not field.is_required() and given == [""]:
            continue  # A browser's form also sends the fields that were left empty.
        values[name] = await _field(name, given, bare_type(field.annotation)) if field else None
    return model.model_validate(values)


async def _field(name: str, parts: list[Part], kind: Any) -> Any:
    container, members = get_origin(kind), get_args(kind)
    if container in (list, set, tuple):
        return [await _value(name, part, bare_type(members[0])) for part in parts]
    if container is dict and isinstance(parts[0], UploadFile):
        files = {}
        for part in parts:
            if (filename := getattr(part, "filename", name)) in files:
                raise InvalidInputError(f"{name} has two files called {filename}: rename one")
            files[filename] = await _value(name, part, bare_type(members[1]))
        return files
    if len(parts) > 1:
        raise InvalidInputError(f"{name} is given {len(parts)} times, but takes one value")
    return await _value(name, parts[0], kind)


async def _value(name: str, part: Part, kind: Any) -> Any:
    if isinstance(part, UploadFile):
        content = await part.read()
        if kind is bytes:
            return content
        part = decode_text(content, part.filename or name)
    elif kind is bytes and "." in part[-6:] and not part.startswith("data:"):
        raise InvalidInputError(
            f"{name} is a file's name, not the file: with curl, put @ before it"
        )
    if get_origin(kind) is dict or (isinstance(kind, type) and issubclass(kind, BaseModel)):
        try:
            return json.loads(part)
        except (ValueError, RecursionError) as error:
            raise InvalidInputError(f"{name} must be JSON: {error}") from error
    return part


def bare_type(kind: Any) -> Any:
    """The type without its annotations or its `| None`."""
    while get_origin(kind) in (Annotated, Union, UnionType):
        kind = next(member for member in get_args(kind) if member is not NoneType)
    return kind
