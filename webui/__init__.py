"""The phone pages and /api/."""

from webui.app import create_app
from webui.network.addresses import DEFAULT_PORT
from webui.server import Site, SiteError, invitation

__all__ = ["DEFAULT_PORT", "Site", "SiteError", "create_app", "invitation"]
