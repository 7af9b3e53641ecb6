"""The web page."""

from whichside.gateway.page.routes import router

__all__ = ["router"]
