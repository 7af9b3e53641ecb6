"""A sheet that can be halved either way."""

import PIL.Image
import PIL.ImageOps


def two_even_rows(problem):
    """The left panels of a problem's folder in a row, above the right ones."""
    sheet = PIL.Image.new("L", (6 * 220 + 20, 2 * 220 + 20), 255)
    for row, side in enumerate(("left", "right")):
        for column, path in enumerate(sorted((problem / side).iterdir())):
            panel = PIL.Image.open(path).convert("L").resize((200, 200))
            sheet.paste(PIL.ImageOps.expand(panel, 2), (18 + 220 * column, 18 + 220 * row))
    return sheet
