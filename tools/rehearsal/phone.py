"""Runs inside the emulated machine, on the phone's radio: looks up a .local name, and opens its page."""

import http.client
import socket
import struct
import sys

MULTICAST_DNS = ("224.0.0.251", 5353)
ADDRESS_RECORD = INTERNET_CLASS = 1
SECONDS = 20


def look_up(name: str) -> str:
    header = struct.pack("!6H", 1, 0, 1, 0, 0, 0)  # query number 1, with one question
    labels = b"".join(bytes([len(label)]) + label.encode() for label in name.split("."))
    with socket.socket(type=socket.SOCK_DGRAM) as channel:
        channel.settimeout(SECONDS)
        channel.sendto(header + labels + struct.pack("!BHH", 0, ADDRESS_RECORD, INTERNET_CLASS), MULTICAST_DNS)
        return socket.inet_ntoa(channel.recv(512)[-4:])  # the one answer ends with the address


if __name__ == "__main__":
    name, port = sys.argv[1:]
    page = http.client.HTTPConnection(address := look_up(name), int(port), timeout=SECONDS)
    page.request("GET", "/", headers={"Host": f"{name}:{port}"})
    print(address, page.getresponse().status)
