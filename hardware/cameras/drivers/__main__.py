"""The camera's own process: the other end of `child.ChildCamera`."""

import os
import signal
import sys
import threading
import time
import traceback
from typing import IO

import msgspec

from hardware.cameras.drivers import Driver
from hardware.cameras.drivers.pi import PiCamera, has_pi_camera
from hardware.cameras.exchange import DriverReply, Order, SharedPicture
from hardware.cameras.sources import Kind
from hardware.frames import CameraError, Image

CLOSING_SECONDS = 0.7


class Requests:
    """Follows the referee's requests on a thread, and ends the process when the referee has gone."""

    def __init__(self) -> None:
        self.wanted, self.ended = threading.Event(), threading.Event()
        threading.Thread(target=self._follow, daemon=True).start()

    def _follow(self) -> None:
        for _ in sys.stdin.buffer:
            self.wanted.set()
        self.ended.set()
        time.sleep(CLOSING_SECONDS)
        os._exit(0)  # the main thread is stuck in a driver


def open_device(order: Order) -> Driver:
    source = order.source
    if source.kind is Kind.PI or (source.kind is Kind.AUTO and has_pi_camera()):
        return PiCamera(order.mains_hz, order.frames_per_second)
    from hardware.cameras.drivers import opencv  # a Pi camera is spared its memory

    if source.kind is Kind.STREAM:
        return opencv.open_stream(source)
    if source.kind is Kind.USB:
        return opencv.open_usb(int(source.address), order.mains_hz)
    if numbers := opencv.usb_cameras():
        return opencv.open_usb(numbers[-1], order.mains_hz)  # one that was plugged in comes after a laptop's own
    raise CameraError("No camera was found. Plug one in, or use --camera none to keep score by hand.")


def send_frames(camera: Driver, picture: SharedPicture, requests: Requests, answers: IO[bytes]) -> None:
    """Read all the time, wanted or not, so that no stale picture waits in the driver's queue."""

    def room(shape: tuple[int, ...]) -> Image | None:
        return picture.view(shape) if requests.wanted.is_set() else None

    while not requests.ended.is_set():
        frame = camera.read(room)
        if frame and requests.wanted.is_set():
            requests.wanted.clear()
            picture.put(frame.image)
            try:
                answers.write(msgspec.json.encode(DriverReply(frame.image.shape, frame.t)) + b"\n")
            except OSError:  # the referee has gone
                break
        del frame  # or two would be held while the next is read
    camera.close()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches us too, and the referee will close us tidily
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what libraries print must not land among the answers
    order = msgspec.json.decode(sys.stdin.buffer.readline(), type=Order)
    source, requests = order.source, Requests()
    try:
        send_frames(open_device(order), SharedPicture(order.memory), requests, answers)
        os._exit(0)
    except CameraError as error:
        fault = str(error)
    except Exception as error:  # drivers raise all sorts
        traceback.print_exc()
        fault = f"There is a fault in {source} ({source.without_secrets(' '.join(str(error).split()))}). {source.cure}"
    answers.write(msgspec.json.encode(DriverReply(error=fault)) + b"\n")
    requests.ended.wait()
    os._exit(1)  # closing a faulty camera can hang, and the kernel frees it anyway


if __name__ == "__main__":
    main()
