"""The phone pages and /api/."""

from .addresses import DEFAULT_PORT
from .app import create_app
from .server import Site, SiteError, invitation

__all__ = ["DEFAULT_PORT", "Site", "SiteError", "create_app", "invitation"]
