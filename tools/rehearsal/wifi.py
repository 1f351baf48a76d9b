"""Two emulated radios inside the machine. One is the Pi's. The other is the home's router or a phone."""

import re

from hardware.unit import NAME
from tools.rehearsal.first_evening import wait_for_referee
from tools.rehearsal.machine import MOUNT_SHARE, Machine, expect
from webui import DEFAULT_PORT

OUTSIDE = "ip netns exec outside"  # the second radio has a network of its own, so its packets really cross the air
HOME_NAME, HOME_PASSWORD = "Home", "home-password"
AS_A_ROUTER = "mode=2\nfrequency=2437\nproto=RSN\npairwise=CCMP"
HOTSPOT = f"{NAME}-hotspot"


def hotspot(machine: Machine) -> None:
    """The Pi joins its Wi-Fi, or else starts a hotspot on which a phone opens kings.local. A restart leaves it."""
    wait_for_referee(machine)
    machine.run(
        f"nmcli connection add type wifi con-name home ssid {HOME_NAME} wifi-sec.key-mgmt wpa-psk"
        f" wifi-sec.psk {HOME_PASSWORD} ipv4.method manual ipv4.addresses 192.168.77.2/24"
    )
    machine.run(
        "systemctl stop NetworkManager; modprobe mac80211_hwsim radios=2; udevadm settle;"
        f"ip netns add outside; iw phy $(cat /sys/class/net/wlan1/phy80211/name) set netns name outside; {MOUNT_SHARE}"
    )
    _start_outside_radio(machine, HOME_NAME, HOME_PASSWORD, AS_A_ROUTER)
    expect(_connection_after_start(machine) == "home", "the home's Wi-Fi to be preferred")

    _stop_outside_radio(machine)
    expect(_connection_after_start(machine) == HOTSPOT, "the hotspot at another house")
    _join_as_a_phone(machine)

    _stop_outside_radio(machine)
    _start_outside_radio(machine, HOME_NAME, "another-password", AS_A_ROUTER)
    expect(_connection_after_start(machine) == HOTSPOT, "the hotspot when the home's password has changed")

    _stop_outside_radio(machine)
    _start_outside_radio(machine, HOME_NAME, HOME_PASSWORD, AS_A_ROUTER)
    expect(_connection_after_start(machine) == "home", "a restart to leave the hotspot for the home's Wi-Fi")


def _join_as_a_phone(machine: Machine) -> None:
    shown = re.search(r"join the Wi-Fi (\S+) with the password (\S+)", machine.run(f"{NAME} service code"))
    expect(shown, "`service code` to show the hotspot")
    assert shown
    # This comes before the phone is given the password, since the guest agent logs the command that does so.
    for place in ("cat /proc/[0-9]*/cmdline", "journalctl -b", f"systemctl cat {NAME}"):
        text = machine.attempt(place)[1]
        expect(NAME in text and shown[2] not in text, f"no password in what '{place}' shows")
    _start_outside_radio(machine, shown[1], shown[2])
    machine.wait_until("the phone to join", f"{OUTSIDE} wpa_cli -p /run/outside status | grep -q =COMPLETED")
    lease = re.search(r"lease of (\S+)", machine.run(f"{OUTSIDE} busybox udhcpc -i wlan1 -n -q -t 10 -s /bin/true"))
    expect(lease, "an address for the phone")
    assert lease
    machine.run(f"{OUTSIDE} ip address add {lease[1]}/24 dev wlan1; {OUTSIDE} ip route add default dev wlan1")
    said = machine.run(f"{OUTSIDE} python3 /mnt/now/tools/rehearsal/phone.py kings.local {DEFAULT_PORT}")
    expect(said.split() == ["10.42.0.1", "200"], f"kings.local to open on the phone, and not: {said}")
    card = machine.pages.ask("/ui/phones")[1].get("hotspot") or {}
    expect((card.get("name"), card.get("password")) == shown.groups(), f"the same code on the join card, not {card}")


def _start_outside_radio(machine: Machine, name: str, password: str, more: str = "") -> None:
    settings = f'ctrl_interface=/run/outside\nnetwork={{\nssid="{name}"\npsk="{password}"\nkey_mgmt=WPA-PSK\n{more}\n}}'
    machine.run(
        f"echo '{settings}' > /run/outside.conf;"
        f"{OUTSIDE} wpa_supplicant -B -i wlan1 -c /run/outside.conf -P /run/outside.pid >/dev/null 2>&1; sleep 5"
    )


def _stop_outside_radio(machine: Machine) -> None:
    machine.run("kill $(cat /run/outside.pid)")
    machine.wait_until("the second radio to stop", "! test -e /run/outside.pid")


def _connection_after_start(machine: Machine) -> str:
    """NetworkManager starts as it does at boot, remembering no earlier connection or scan."""
    machine.run(
        "systemctl stop NetworkManager; rm -rf /run/NetworkManager; systemctl restart wpa_supplicant;"
        "sleep 35; systemctl start NetworkManager"  # the kernel forgets a scan in 30 s
    )
    machine.wait_until("the Wi-Fi to connect", "nmcli -t device | grep -q ^wlan0:wifi:connected:")
    return machine.run("nmcli -g GENERAL.CONNECTION device show wlan0").strip()
