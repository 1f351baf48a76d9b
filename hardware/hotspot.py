"""The Pi's own Wi-Fi, for a house whose network it does not know.

It is an ordinary NetworkManager connection with the lowest priority, so it starts only when no other one can.
"""

import secrets
import socket
import uuid
from pathlib import Path

PROFILE = Path("/etc/NetworkManager/system-connections/kings-referee-hotspot.nmconnection")
ADDRESS = "10.42.0.1"  # the Pi's own, on the hotspot
PASSWORD_LETTERS = "bcdfghjkmnpqrstvwxz"  # no vowels, so no words; no l, which passes for 1
PASSWORD_LENGTH = 12
LONGEST_NAME_BYTES = 32
# Plain WPA2 on 2.4 GHz, which every phone can join; pmf=1 switches protected frames off. Left to choose a channel,
# NetworkManager may take 13, which many countries forbid.
TEMPLATE = """\
[connection]
id=kings-referee-hotspot
uuid={uuid}
type=wifi
autoconnect-priority=-999

[wifi]
mode=ap
band=bg
channel=6
ssid={name}

[wifi-security]
key-mgmt=wpa-psk
proto=rsn;
pairwise=ccmp;
group=ccmp;
pmf=1
psk={password}

[ipv4]
method=shared
address1={address}/24

[ipv6]
method=disabled
"""


def create_profile() -> None:
    """It takes effect at the next boot. One that exists is left alone, since its password is on printed join cards."""
    if PROFILE.exists():
        return
    name = f"{socket.gethostname().partition('.')[0]}-table"[-LONGEST_NAME_BYTES:]
    password = "".join(secrets.choice(PASSWORD_LETTERS) for _ in range(PASSWORD_LENGTH))
    PROFILE.touch(mode=0o600)  # NetworkManager ignores a profile that others can read
    PROFILE.write_text(
        TEMPLATE.format(uuid=uuid.uuid4(), name=name, password=password, address=ADDRESS), encoding="utf-8"
    )
