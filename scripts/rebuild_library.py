"""Learns the shipped LOGO library from the bare primitives: python scripts/rebuild_library.py

Its corpus is drawn here, from dreams and synthetic problems, so every real panel is new to it.
"""

from pathlib import Path

from whichside import synthesis
from whichside.api import LearnLibraryRequest
from whichside.common.context import Context
from whichside.images.decoding import encode_png, from_raster
from whichside.logo.render import render
from whichside.pipeline.operations.synthesis import learn_library
from whichside.synthesis.paper.concepts import CONCEPTS, draw_side
from whichside.v1.dreaming_pb2 import DreamDrawingsRequest, DreamDrawingsResponse

SEED = 1000
SIDE = 200
DREAMS = 750


def main() -> None:
    context = Context()
    wish = DreamDrawingsRequest(count=DREAMS, seed=SEED, width=SIDE, height=SIDE, render=True)
    corpus = [
        from_raster(dream.raster) for dream in context.ask(wish, DreamDrawingsResponse).dreams
    ]
    for number in CONCEPTS:
        for is_left in (True, False):
            drawings = draw_side(number, SEED, is_left=is_left, count=10)
            corpus += [render(drawing, SIDE, SIDE) for drawing in drawings]
    request = LearnLibraryRequest(panels=list(map(encode_png, corpus)), invent=False)
    reply = learn_library(request, context)
    text = reply.library.model_dump_json(indent=1, exclude={"functions": {"__all__": {"picture"}}})
    Path(synthesis.__file__).with_name("library.json").write_text(text + "\n", encoding="utf-8")
    print(*(function.source for function in reply.library.functions), sep="\n")
    print(f"; {len(corpus)} panels: {reply.tokens_before} tokens, then {reply.tokens_after}")


if __name__ == "__main__":
    main()
