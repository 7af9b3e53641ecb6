"""The arguments by which a user adds what they know to a question."""

import os
from collections.abc import Iterable
from typing import TypedDict

from whichside.client.pictures import path_of
from whichside.common.text import read_text

Definitions = str | os.PathLike[str]
"""Their text, or the `Path` of a file of them."""


class Knowledge(TypedDict, total=False):
    define: Definitions | Iterable[Definitions]
    without: str | Iterable[str]
    about: str | Iterable[str]


def knowledge_fields(knowledge: Knowledge) -> dict[str, object]:
    fields: dict[str, object] = {}
    for field, given in knowledge.items():
        values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        texts = [read_text(path_of(v)) if isinstance(v, os.PathLike) else v for v in values]
        fields[field] = texts[0] if field == "define" and len(texts) == 1 else texts
    return fields
