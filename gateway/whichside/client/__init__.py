"""The Python client.

from whichside.client import Client

reply = Client().solve("examples/sheet.png")   # Client("http://127.0.0.1:8000") uses a server
print(reply.rule.text)
"""

from typing import Any

from whichside.client.client import EVERYTHING, Client
from whichside.client.saving import save_report, save_rule
from whichside.common.errors import WhichsideError

__all__ = ["EVERYTHING", "Client", "WhichsideError", "save_report", "save_rule"]


def __getattr__(name: str) -> Any:
    """`WhichsideClassifier` needs scikit-learn, which is an extra and is slow to import."""
    if name != "WhichsideClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        from whichside.client.estimator import WhichsideClassifier
    except ModuleNotFoundError as error:
        raise ImportError(f'{name} needs scikit-learn: pip install "whichside[sklearn]"') from error
    return WhichsideClassifier
