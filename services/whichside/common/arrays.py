"""Names for the kinds of array that every service passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.int64]
Indices = NDArray[np.intp]
Gray = NDArray[np.uint8]
"""Height × width, from 0 for black to 255 for white."""
Picture = NDArray[np.uint8]
"""Height × width if it is grey, and height × width × 3 (red, green, blue) if not."""
