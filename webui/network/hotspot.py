"""The name and password of the Pi's own Wi-Fi, as NetworkManager keeps them."""

import configparser
import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Hotspot:
    name: str
    password: str
    address: str  # the Pi's, on that network


def read_hotspot(profile: Path) -> Hotspot | None:
    """None if there is no such profile, or the owner has switched it off."""
    settings = configparser.ConfigParser(interpolation=None)
    try:
        settings.read(profile, encoding="utf-8")
        if not settings["connection"].getboolean("autoconnect", fallback=True):
            return None
        address = settings["ipv4"]["address1"].partition("/")[0]
        return Hotspot(settings["wifi"]["ssid"], settings["wifi-security"]["psk"], address)
    except (KeyError, ValueError, configparser.Error):
        return None


def our_hotspot() -> Hotspot | None:
    """systemd gives the service a private copy of the profile."""
    credentials = os.environ.get("CREDENTIALS_DIRECTORY")
    return read_hotspot(Path(credentials) / "hotspot") if credentials else None
