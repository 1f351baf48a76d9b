"""The names and addresses that this machine answers to."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

import ifaddr

DEFAULT_PORT = 8000
EVERY_INTERFACE = "0.0.0.0"
_HOME_DOMAINS = ("local", "lan", "home", "home.arpa", "localdomain", "fritz.box")
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "tun", "utun", "tailscale")


def _machine_name() -> str:
    return socket.gethostname().partition(".")[0].lower()


def local_name() -> str:
    """The name that still finds this machine after its address has changed."""
    return f"{_machine_name()}.local"


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def reachable_at(listening_on: str) -> str:
    """Where a phone finds a server that listens there. Asked afresh each time, since addresses change."""
    address = _as_address(listening_on)
    if address is None or not address.is_unspecified:
        return listening_on
    found = [
        (adapter.nice_name.startswith(_VIRTUAL_ADAPTERS), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return min(found, key=lambda candidate: candidate[0])[1] if found else "127.0.0.1"


def url_at(host: str, port: int) -> str:
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}/" if port == 80 else f"http://{name}:{port}/"


def is_our_host(header: str, listening_on: str) -> bool:
    """Guards against DNS rebinding, which needs a stranger's host name. So any bare address is accepted."""
    try:
        name = (urlsplit(f"//{header}").hostname or "").rstrip(".")
    except ValueError:
        return False
    if _as_address(name) is not None or name in ("localhost", listening_on.lower(), socket.gethostname().lower()):
        return True
    domains = "|".join(map(re.escape, _HOME_DOMAINS))
    # Avahi adds -2, -3... when two machines share a name.
    return re.fullmatch(rf"{re.escape(_machine_name())}(-\d+)?(\.({domains}))?", name) is not None
