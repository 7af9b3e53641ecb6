"""Every request and reply, a file for each topic. Import them from here.

from whichside.api import ComplogImport, ComplogText
from whichside.client import Client

reply = Client().run(ComplogImport(problog="0.25::rain."), ComplogText)

`__init__.pyi` lists the names. A topic is imported on first use, so that a command which needs no
pictures does not wait for OpenCV.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
