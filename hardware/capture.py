"""Opens OpenCV captures quietly, since our own one-line messages say what went wrong."""

import os

import cv2

FFMPEG_QUIET = "-8"
OPENCV_SILENT = 0


def silence_opencv() -> None:
    """Call before the first capture or writer opens: FFmpeg's level is read only once."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", FFMPEG_QUIET)
    if "OPENCV_LOG_LEVEL" not in os.environ:
        cv2.setLogLevel(OPENCV_SILENT)


def open_with_ffmpeg(source: str, *options: int) -> cv2.VideoCapture:
    """Decode on one thread: each further one holds its own frames, which at 4K costs more than the rest of us."""
    silence_opencv()
    capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1, *options])
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # phones store a rotation beside the pixels
    return capture


def is_unicode(name: str) -> bool:
    """OpenCV crashes the whole process on a name that holds undecodable bytes."""
    return name.encode(errors="replace").decode() == name
