"""Smoothing turns a fine black line grey wherever it falls between two rows of pixels."""

from scene_drawing import Figure, picture

from whichside.common.colours import BLACK
from whichside.images.palette import palette_of


def test_fine_smoothed_squares_are_all_in_one_ink():
    squares = [
        Figure("square", "outline", size, complex(15 + 17.13 * column, height + 0.17 * column))
        for column in range(5)
        for size, height in ((9, 20), (13, 45.21))
    ]
    scene = picture([*squares, Figure("circle", "solid", 13, 50 + 80j)], ground=255)
    assert palette_of(scene).inks == [BLACK]
