"""Converts a request's library to the services' messages, and back."""

from collections.abc import Iterable, Mapping, Sequence

from whichside.api import Function, LibraryFile
from whichside.images.decoding import png_of
from whichside.v1 import synthesis_pb2
from whichside.v1.common_pb2 import LibraryFunction, Raster


def function_messages(library: Sequence[Function] | LibraryFile) -> list[LibraryFunction]:
    functions = library.functions if isinstance(library, LibraryFile) else library
    return [LibraryFunction(name=each.name, source=each.source) for each in functions]


def synthesis_with(library: Sequence[Function] | LibraryFile) -> synthesis_pb2.SynthesizeRequest:
    """A request with only its library set."""
    if not isinstance(library, LibraryFile):
        return synthesis_pb2.SynthesizeRequest(functions=function_messages(library))
    message = synthesis_pb2.Library(
        format_version=library.format_version,
        functions=function_messages(library),
        weights=library.weights,
        examples=library.examples,
    )
    return synthesis_pb2.SynthesizeRequest(library=message)


def functions_of(
    library: Iterable[LibraryFunction], pictures: Mapping[str, Raster]
) -> list[Function]:
    return [
        Function(
            name=function.name,
            source=function.source,
            picture=png_of(pictures[function.name]) if function.name in pictures else None,
        )
        for function in library
    ]
