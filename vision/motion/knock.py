"""Tells a knocked camera from a changed table: after a knock, one small shift explains the whole picture."""

import cv2
import numpy as np

MOST_CORNERS = 80
FEWEST_CORNERS = 12
SMALLEST_SHIFT = 0.25


def realigned(old: np.ndarray, new: np.ndarray) -> np.ndarray | None:
    """`old` shifted and turned to lie on `new`, or None if it does already or no shift fits."""
    before, after = (cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) for image in (old, new))
    corners = cv2.goodFeaturesToTrack(before, MOST_CORNERS, qualityLevel=0.02, minDistance=9)
    if corners is None or len(corners) < FEWEST_CORNERS:
        return None
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, None, winSize=(15, 15), maxLevel=3)
    corners, moved = corners[found == 1], moved[found == 1]
    if len(corners) < FEWEST_CORNERS or np.median(np.linalg.norm(moved - corners, axis=1)) < SMALLEST_SHIFT:
        return None
    shift, agreeing = cv2.estimateAffinePartial2D(corners, moved, ransacReprojThreshold=1.0)
    if shift is None or agreeing.sum() < FEWEST_CORNERS:
        return None
    return cv2.warpAffine(old, shift, new.shape[1::-1], dst=new.copy(), borderMode=cv2.BORDER_TRANSPARENT)
