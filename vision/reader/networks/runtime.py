"""Runs one network on one thread."""

from pathlib import Path

import numpy as np
import onnxruntime

from vision.reader.networks.inputs import finder_input

WEIGHTS = Path(__file__).parents[2] / "weights"
FINDER_FILE, CLASSIFIER_FILE = "finder.onnx", "classifier.onnx"


class Network:
    def __init__(self, path: Path, has_one_shape: bool = False) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Where inputs come in every shape, both of these would keep the memory of the largest.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = has_one_shape
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def __call__(self, pixels: np.ndarray) -> list[np.ndarray]:
        answers: list[np.ndarray] = self._session.run(None, {"pixels": pixels})
        return answers


def find_cells(finder: Network, image: np.ndarray) -> np.ndarray:
    return finder(np.ascontiguousarray(finder_input(image).transpose(2, 0, 1)[None]))[0][0]
