"""How threads share the cores, in a command and in each part of a server."""

import os
import sys

# Our arrays are small, so a library's own threads would only spin, and fight ours for the cores.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
# A thread that returns from a kernel or a socket waits this long for one that is computing.
SWITCH_INTERVAL_S = 0.0005


def share_cores() -> None:
    """Call it before numpy or OpenCV is imported. The user's own variables stand."""
    os.environ.update(ONE_THREAD | os.environ)
    sys.setswitchinterval(SWITCH_INTERVAL_S)
