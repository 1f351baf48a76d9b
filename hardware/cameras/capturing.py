"""The camera's own process: the other end of `child.ChildCamera`."""

import os
import sys
import threading
import traceback
from typing import IO

import msgspec
import numpy as np

from hardware.cameras.child import Header, Order
from hardware.cameras.opencv import open_stream, open_usb, usb_cameras
from hardware.cameras.pi import PiCamera, has_pi_camera
from hardware.cameras.sources import Kind, Source
from hardware.frames import Camera, CameraError


def open_device(source: Source, mains_hz: int) -> Camera:
    if source.kind is Kind.STREAM:
        return open_stream(source)
    if source.kind is Kind.USB:
        return open_usb(int(source.address))
    if source.kind is Kind.PI or has_pi_camera():
        return PiCamera(mains_hz)
    if numbers := usb_cameras():
        return open_usb(numbers[-1])  # one that was plugged in comes after a laptop's own
    raise CameraError("No camera was found. Plug one in, or use --camera none to keep score by hand.")


def send_frames(camera: Camera, wanted: threading.Event, answers: IO[bytes]) -> None:
    """Read all the time, wanted or not, so that no stale picture waits in the driver's queue."""
    while frame := camera.read():
        if wanted.is_set():
            wanted.clear()
            answers.write(msgspec.json.encode(Header(frame.image.shape, frame.t)) + b"\n")
            answers.write(np.ascontiguousarray(frame.image).data)
            answers.flush()


def follow_requests(wanted: threading.Event) -> None:
    for _ in sys.stdin.buffer:
        wanted.set()
    os._exit(0)  # the main thread may be stuck in a driver


def main() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what libraries print must not land among the pixels
    order = msgspec.json.decode(sys.stdin.buffer.readline(), type=Order)
    wanted = threading.Event()
    threading.Thread(target=follow_requests, args=(wanted,), daemon=True).start()
    try:
        send_frames(open_device(order.source, order.mains_hz), wanted, answers)
    except CameraError as error:
        fault = str(error)
    except Exception as error:  # drivers raise all sorts
        traceback.print_exc()
        fault = f"There is a fault in {order.source} ({' '.join(str(error).split())}). {order.source.cure}"
    wanted.wait()
    answers.write(msgspec.json.encode(Header(error=fault)) + b"\n")
    answers.flush()
    os._exit(1)  # closing a faulty camera can hang, and the kernel frees it anyway


if __name__ == "__main__":
    main()
