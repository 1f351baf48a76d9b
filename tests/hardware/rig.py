"""Films, a phone's camera app and a clock, made to order."""

import base64
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

from hardware.capture import silence_opencv

WIDTH, HEIGHT = 160, 96
BITS = 8


def numbered(number):
    """A picture whose top half spells a number in stripes, over noise that gives it some bulk."""
    image = np.random.default_rng(number).integers(0, 255, (HEIGHT, WIDTH, 3), np.uint8)
    stripes = np.repeat([255 * (number >> bit & 1) for bit in range(BITS)], WIDTH // BITS)
    image[: HEIGHT // 2] = stripes[None, :, None]
    return image


def number_in(image):
    stripes = image[HEIGHT // 4, WIDTH // BITS // 2 :: WIDTH // BITS, 1]
    return sum(1 << bit for bit, level in enumerate(stripes) if level > 127)


def write_film(path, frames=50, fps=10, codec="mp4v"):
    silence_opencv()
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), fps, (WIDTH, HEIGHT))
    for number in range(frames):
        writer.write(numbered(number))
    writer.release()
    return path


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


class Clock:
    def __init__(self):
        self.now = 1000.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


class PhoneCamera(ThreadingHTTPServer):
    """Serves MJPEG on loopback. Its `mood` is "streaming", "frozen" (connected but silent) or "off"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Stream)
        self.mood, self.sent, self.viewers = "streaming", 0, 0
        self.login = "ann:secret"
        self.url = f"http://ann:secret@127.0.0.1:{self.server_port}/video"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.mood = "off"
        self.shutdown()
        self.server_close()


class _Stream(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.mood == "off":
            return self.send_error(503)
        if self.headers["Authorization"] != f"Basic {base64.b64encode(self.server.login.encode()).decode()}":
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            return self.end_headers()
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        self.server.viewers += 1
        try:
            while self.server.mood != "off":
                if self.server.mood == "streaming":
                    self._send_frame()
                time.sleep(1 / 30)
        except OSError:
            pass
        self.server.viewers -= 1

    def _send_frame(self):
        self.server.sent += 1
        jpeg = cv2.imencode(".jpg", numbered(self.server.sent % 2**BITS))[1].tobytes()
        self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg))

    def log_message(self, *_):
        pass
