"""Whether a camera gives enough pictures."""

from hardware.checks.finding import Finding

SLOWEST_FPS = 5


def check_frame_rate(size: tuple[int, int], fps: float) -> Finding:
    text = f"It gives {size[0]}×{size[1]} at {fps:.0f} frames a second."
    if fps < SLOWEST_FPS:
        return Finding.fault("camera", f"{text} It needs {SLOWEST_FPS}: add light, or lower its resolution.")
    return Finding.ok("camera", text)
