"""The types of terms."""

from typing import Literal, NamedTuple

Sort = Literal["truth", "number", "thing", "things"]


class Type(NamedTuple):
    sort: Sort
    kind: str = ""
    """Of a thing or of things, such as "figures"."""

    def __str__(self) -> str:
        return {"thing": f"one of the {self.kind}", "things": f"some {self.kind}"}.get(
            self.sort, f"a {self.sort}"
        )


TRUTH, NUMBER = Type("truth"), Type("number")
