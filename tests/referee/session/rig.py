"""A real referee on mock pins. Its camera, eyes and judge do as the test says."""

import queue
import threading
import time
from collections import deque

import cv2
import numpy as np
from gpiozero.pins.mock import MockFactory, MockPWMPin

from calibration.layout import Layout
from hardware.frames import CameraError, Frame
from hardware.pins import DEFAULT_PINS
from referee.assembly import Referee
from vision.observations import Observation
from webui.commands import NewGame, Tell

SIZE = (640, 480)
LAYOUT = Layout.from_slots(SIZE, [(320, 170), (390, 240), (320, 310), (250, 240)], card_length=60)
WHITE = 255
DEAL = "deal 7H 9S 2C 4D"


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.005)
    return value


def pixels(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)


class FakeCamera:
    """Its clock runs five times too fast."""

    def __init__(self):
        self.image = np.full((SIZE[1], SIZE[0], 3), WHITE, np.uint8)
        self.unplugged = self.ended = False
        self.flowing = threading.Event()
        self.flowing.set()
        self.t = 0.0

    def read(self):
        self.flowing.wait()
        time.sleep(0.02)
        if self.unplugged:
            raise CameraError("The camera is unplugged. Plug it in.")
        self.t += 0.1
        return None if self.ended else Frame(self.image, self.t)

    def close(self):
        pass


class FakeEyes:
    def __init__(self, reader, layout):
        self.reader, self.layout, self.coming = reader, layout, queue.SimpleQueue()

    picture = None

    def look(self, frame, t, late_seconds):
        return None if self.coming.empty() else self.coming.get()

    def move_place(self, name, x, y):
        self.layout = self.layout.with_place(name, (x, y))

    def use_reader(self, reader):
        self.reader = reader

    def close(self):
        pass


class FakeJudge:
    def __init__(self, verdicts):
        self.verdicts = verdicts

    def observe(self, observation, book):
        self.verdicts.get(observation.t, lambda book: None)(book)

    def review(self, book):
        pass

    finish = review

    def seat_bearings(self, players):
        return {}


class Rig:
    def __init__(self, data, camera=False, counter=None, **options):
        self.now = 0.0
        self.pins = MockFactory(pin_class=MockPWMPin)
        self.referee = Referee(data, self.pins, clock=lambda: self.now, **options)
        self.table = self.referee.table
        self.events = deque(maxlen=1000)
        self.table.subscribe(lambda snapshot, announced: self.events.extend(said.to_json() for said in announced))
        if camera:
            self._attach_camera(counter)
        self.referee.start()

    def _attach_camera(self, counter):
        from referee.camera.services import CameraParts

        def eyes(reader, layout):
            self.eyes = FakeEyes(reader, layout)
            return self.eyes

        self.camera, self._verdicts = FakeCamera(), {}
        parts = CameraParts(eyes, lambda: FakeJudge(self._verdicts), lambda: counter)
        self.referee.use_camera(lambda: self.camera, camera_parts=parts)

    @property
    def state(self):
        return self.table.snapshot()

    def begin(self, *lines, **options):
        self.table.submit(NewGame(("Ann", "Bo"), options=options))
        return self.tell(*lines) if lines else None

    def tell(self, *lines, request_id=None):
        return self.table.submit(Tell(lines), request_id)

    def find_places(self):
        self.eyes.layout = LAYOUT
        until(lambda: self.state.camera.places)

    def see(self, verdict=lambda book: None, **fields):
        """Have the eyes report once, and the judge act on it. Returns the observation's time."""
        t = round(until(lambda: self.camera.t) + len(self._verdicts) / 1000, 3)
        self._verdicts[t] = verdict
        self.eyes.coming.put(Observation(t, **fields))
        until(self.eyes.coming.empty)
        seen_at = self.camera.t
        until(lambda: self.camera.t > seen_at + 0.25)
        self.settle()
        return t

    def settle(self):
        """Wait until the game's thread has done all that it was handed, and what that led to."""
        for _ in range(3):
            self.referee._game_thread.call(self.referee._session.tick)

    def pin(self, name):
        return self.pins.pin(DEFAULT_PINS[name])

    def tap(self, button):
        self.pin(button).drive_low()
        self.pin(button).drive_high()
        self.settle()

    def reasons(self):
        return [notice.reason for notice in self.state.notices]

    def close(self):
        self.referee.close()
