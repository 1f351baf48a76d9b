"""The text of the systemd unit."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hardware import hotspot

NAME = "kings-referee"  # of the unit, its user and its folder
DATA = Path("/var/lib") / NAME
TEMPLATE = """\
# Written by 'kings-referee service install', which replaces it. Keep changes of your own in 'systemctl edit {name}'.
[Unit]
Description=Kings Referee
After=network.target
# Never give up: there is no screen on which to say so.
StartLimitIntervalSec=0

[Service]
Type=notify
ExecStart={command}
Restart=always
RestartSec=3
TimeoutStartSec=120
TimeoutStopSec=15
WatchdogSec=30
User={name}
SupplementaryGroups={groups}
StateDirectory={name}
StateDirectoryMode=0700
WorkingDirectory={data}
Environment=PYTHONUNBUFFERED=1
# What the camera's driver says goes to the journal.
Environment=KINGS_REFEREE_CAMERA_LOG=1
# Only root can read the hotspot's password, which the join card shows. The second line stands in if there is none.
LoadCredential=hotspot:{hotspot}
SetCredential=hotspot:#
NoNewPrivileges=yes
CapabilityBoundingSet=
ProtectSystem=full
ProtectHome=read-only
ProtectControlGroups=yes
ProtectKernelModules=yes
RestrictSUIDSGID=yes

[Install]
WantedBy=multi-user.target
"""


@dataclass(frozen=True, slots=True)
class Options:
    """The owner's choices for `run`. The unit is their only home, so that there is nothing to fall out of step."""

    camera: str
    port: int
    record: bool = False


def format_unit(program: Path, options: Options, groups: Sequence[str]) -> str:
    words = [str(program), "run", "--wait-for-camera", "--data", str(DATA)]
    words += ["--camera", options.camera, "--port", str(options.port), *["--record"] * options.record]
    command = " ".join(map(_quote, words))
    return TEMPLATE.format(name=NAME, data=DATA, groups=" ".join(groups), command=command, hotspot=hotspot.PROFILE)


def options_in(unit: str) -> Options | None:
    """None for a unit that is not as `format_unit` writes it."""
    command = re.search(r"^ExecStart=(.*)$", unit, re.MULTILINE)
    try:
        words = [re.sub(r"([%$])\1", r"\1", word) for word in shlex.split(command[1] if command else "")]
        camera, port = (words[words.index(option) + 1] for option in ("--camera", "--port"))
        return Options(camera, int(port), "--record" in words)
    except (ValueError, IndexError):
        return None


def _quote(word: str) -> str:
    """systemd gives % and $ meanings even inside quotes, and camera addresses are full of both."""
    if re.fullmatch(r"[\w/:.-]+", word, re.ASCII):
        return word
    return '"' + re.sub(r"([%$])", r"\1\1", re.sub(r'(["\\])', r"\\\1", word)) + '"'
