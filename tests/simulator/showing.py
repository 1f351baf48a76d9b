"""The demo, run inside the test so that its pins can be looked at."""

import threading
import time
from contextlib import contextmanager

from referee.cli.common.serving import serving
from referee.cli.demo import play_for_ever

PATIENCE_SECONDS = 180


@contextmanager
def demo_running(data, camera, scenario, pins):
    with serving("127.0.0.1", 0, data, camera, pins, simulated=True) as served:
        host = threading.Thread(target=play_for_ever, args=(served, camera, scenario))
        host.start()
        try:
            yield served
        finally:
            served.stopping.set()
            host.join()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
