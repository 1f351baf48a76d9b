"""From the profile that the installer writes to what a paired phone is given for the join card."""

from contextlib import closing

import pytest
import segno

from hardware import hotspot
from tests.referee.session.rig import Rig
from webui import create_app

KEY = "the-key-of-this-table"
PAIRED = {"Authorization": f"Bearer {KEY}"}


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setattr(hotspot, "PROFILE", tmp_path / "hotspot")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    with closing(Rig(tmp_path / "data")) as rig:
        yield create_app(rig.table, KEY).test_client()


def test_only_a_paired_phone_gets_the_hotspots_code(client):
    hotspot.create_profile()
    card = client.get("/ui/phones", headers=PAIRED).json["hotspot"]
    assert {f"ssid={card['name']}", f"psk={card['password']}"} <= set(hotspot.PROFILE.read_text().splitlines())
    assert card["address"] == "http://10.42.0.1/"
    wanted = segno.make_qr(f"WIFI:T:WPA;S:{card['name']};P:{card['password']};;")
    drawn = client.get("/ui/qr/hotspot.svg", headers=PAIRED).text
    assert wanted.svg_inline(light="white", omitsize=True).partition("<path")[2] in drawn
    assert client.get("/ui/qr/hotspot.svg").status_code == 401


def test_the_units_stand_in_for_a_profile_is_no_hotspot(client):
    hotspot.PROFILE.write_text("#")
    assert client.get("/ui/phones", headers=PAIRED).json["hotspot"] is None
    assert client.get("/ui/qr/hotspot.svg", headers=PAIRED).status_code == 404
