"""The Python client.

from whichside.client import Client

reply = Client().solve("examples/sheet.png")   # Client("http://127.0.0.1:8000") uses a server
print(reply.rule.text)
"""

from whichside.client.client import EVERYTHING, Client
from whichside.client.saving import save_report, save_rule
from whichside.common.errors import WhichsideError

__all__ = ["EVERYTHING", "Client", "WhichsideError", "save_report", "save_rule"]
