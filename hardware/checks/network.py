"""Whether phones can reach this machine. Nothing is sent anywhere."""

import ipaddress
import socket

from hardware import hotspot
from hardware.checks.finding import Finding

ON_THE_HOTSPOT = "The Pi is on its own hotspot. To bring it back to a Wi-Fi that it knows, switch it off and on again."


def check_network(address: str, port: int, referee_running: bool) -> Finding:
    """`address` is the best that this machine has, which with no network is its loopback."""
    if ipaddress.ip_address(address).is_loopback:
        return Finding.fault(
            "network", "This computer is on no network. Join the Wi-Fi or a phone's hotspot, or plug in a cable."
        )
    if not referee_running and not _is_free(port):
        return Finding.fault("network", f"Another program has port {port}. Stop it, or pick another with --port.")
    text = f"Phones on this network can use http://{address}:{port}/"
    return Finding.ok("network", f"{ON_THE_HOTSPOT} {text}" if address == hotspot.ADDRESS else text)


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("", port)).close()
    except OSError:
        return False
    return True
