"""The alpha channel of a BMP, which Pillow reads in only some of the forms that browsers show."""

import struct

import numpy as np
import PIL.Image

_HEADER = struct.Struct("<10xIIiiHHI")
_ALPHA_MASK = struct.Struct("<66xI")
_PLAIN, _BIT_FIELDS = 0, 3
_SHORTEST_HEADER_WITH_MASK = {_PLAIN: 108, _BIT_FIELDS: 56}


def restore_alpha(image: PIL.Image.Image, data: bytes) -> None:
    """`image` is what Pillow read from the BMP file `data`."""
    if image.mode != "RGB" or len(data) < _ALPHA_MASK.size:
        return
    start, header_size, width, height, _, bits, compression = _HEADER.unpack_from(data)
    if header_size < 40 or bits not in (16, 32):
        return
    if header_size >= _SHORTEST_HEADER_WITH_MASK[compression]:
        (mask,) = _ALPHA_MASK.unpack_from(data)
    else:
        # A browser shows one flat colour here, if the whole drawing is in the undeclared channel.
        mask = 0xFF000000 if bits == 32 and image.getcolors(1) else 0
    if not mask or mask >> bits:
        return

    stride = width + width % (32 // bits)
    pixels = np.frombuffer(data, f"<u{bits // 8}", stride * image.height, start)
    rows = pixels.reshape(-1, stride)[:: -1 if height > 0 else 1, :width]
    opacity = ((rows & mask).astype(np.float32) * (255 / mask)).round().astype(np.uint8)
    if opacity.any():
        image.putalpha(PIL.Image.fromarray(opacity))
