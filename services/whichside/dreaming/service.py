"""The remote procedures of dreaming.proto."""

import numpy as np

from whichside.common.call import Call
from whichside.common.errors import InvalidInputError
from whichside.dreaming.drawings.album import dream_album
from whichside.dreaming.drawings.hand import render_by_hand
from whichside.dreaming.drawings.model import Wish
from whichside.dreaming.limits import MAX_DREAMS, MAX_PIXELS, MAX_STYLE, at_most
from whichside.logo.drawing import PANEL_UNITS, Drawing
from whichside.logo.interpreter import run
from whichside.v1 import dreaming_pb2 as pb
from whichside.v1.common_pb2 import Raster

DEFAULT_SIDE_PX = 100


def dream_drawings(request: pb.DreamDrawingsRequest, call: Call) -> pb.DreamDrawingsResponse:
    width, height = request.width or DEFAULT_SIDE_PX, request.height or DEFAULT_SIDE_PX
    at_most("count", request.count, MAX_DREAMS)
    at_most("pixels in all dreams", request.render * request.count * width * height, MAX_PIXELS)
    at_most("style programs", len(request.style), MAX_STYLE)
    if not 0 <= request.temperature <= 1:
        raise InvalidInputError("temperature: must be from 0 to 1")
    corner = complex(width, height) * PANEL_UNITS / 2 / max(width, height)
    mind, hand = np.random.default_rng(request.seed).spawn(2)
    style = [_style_drawing(request, index, call) for index in range(len(request.style))]
    response = pb.DreamDrawingsResponse()
    wish = Wish(request.count, request.temperature, corner)
    for picture, source in dream_album(wish, style, mind, call):
        dream = response.dreams.add(source=source, parent=picture.parent, changes=picture.changes)
        if request.render:
            call.check()
            pixels = render_by_hand(picture.drawing, width, height, hand).tobytes()
            dream.raster.CopyFrom(Raster(width=width, height=height, pixels=pixels))
    return response


def _style_drawing(request: pb.DreamDrawingsRequest, index: int, call: Call) -> Drawing:
    call.check()
    try:
        return run(request.style[index], request.library).drawing
    except InvalidInputError as error:
        raise type(error)(f"style[{index}]: {error}") from error
