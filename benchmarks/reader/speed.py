"""Re-reading one pile against one 640 px pass of an untrained YOLOv8n, and the reader's choice of runtime.

Needs `onnx`. All times are this process's CPU time on one thread, so only their ratios mean much.
"""

import logging
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime import quantization

from vision.reader import Reader
from vision.reader.networks.inputs import classifier_input, finder_input
from vision.reader.networks.runtime import CLASSIFIER_FILE, FINDER_FILE, WEIGHTS, Network
from vision.training.painting.chance import Chance
from vision.training.painting.faces import paint_face
from vision.training.painting.masks import Clipart
from vision.training.painting.scenes import Canvas

PILE_SHAPE, INDEX_LENGTH = (440, 240, 3), 35
YOLO_SHAPE = (1, 3, 640, 640)
Layer = tuple[str, int]  # a tensor's name and channels


class Yolo:
    """YOLOv8n's layers, for 80 classes, with random weights and without the decoding of boxes."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []
        self._random = np.random.default_rng(0)

    def node(self, kind: str, *inputs: str, **attributes: object) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, values: np.ndarray) -> str:
        self.weights.append(numpy_helper.from_array(values.astype(np.float32), f"weight{len(self.weights)}"))
        return self.weights[-1].name

    def conv(self, source: Layer, channels: int, kernel: int = 3, stride: int = 1, bare: bool = False) -> Layer:
        weight = self.constant(
            self._random.normal(0, 1.5 / kernel / source[1] ** 0.5, (channels, source[1], kernel, kernel))
        )
        linear = self.node("Conv", source[0], weight, strides=[stride] * 2, pads=[kernel // 2] * 4)
        return linear if bare else self.node("Mul", linear, self.node("Sigmoid", linear)), channels

    def join(self, *layers: Layer) -> Layer:
        return self.node("Concat", *(name for name, _ in layers), axis=1), sum(channels for _, channels in layers)

    def doubled(self, source: Layer) -> Layer:
        return self.node("Resize", source[0], "", self.constant(np.array((1, 1, 2, 2)))), source[1]

    def c2f(self, source: Layer, channels: int, repeats: int = 1, shortcut: bool = False) -> Layer:
        half = channels // 2
        parts = [self.conv(source, half, 1), self.conv(source, half, 1)]
        for _ in range(repeats):
            name, _ = self.conv(self.conv(parts[-1], half), half)
            parts.append((self.node("Add", name, parts[-1][0]) if shortcut else name, half))
        return self.conv(self.join(*parts), channels, 1)

    def save(self, path: Path) -> None:
        levels = [self.conv(("pixels", 3), 16, stride=2)]
        for channels, repeats in ((32, 1), (64, 2), (128, 2), (256, 1)):
            levels.append(self.c2f(self.conv(levels[-1], channels, stride=2), channels, repeats, shortcut=True))
        pooled = [self.conv(levels[4], 128, 1)]
        for _ in range(3):
            pooled.append((self.node("MaxPool", pooled[-1][0], kernel_shape=[5, 5], pads=[2] * 4), 128))
        top = self.conv(self.join(*pooled), 256, 1)
        between = self.c2f(self.join(self.doubled(top), levels[3]), 128)
        small = self.c2f(self.join(self.doubled(between), levels[2]), 64)
        medium = self.c2f(self.join(self.conv(small, 64, stride=2), between), 128)
        large = self.c2f(self.join(self.conv(medium, 128, stride=2), top), 256)
        heads = [
            self.conv(self.conv(self.conv(level, width), width), width, 1, bare=True)
            for level in (small, medium, large)
            for width in (64, 80)
        ]
        pixels = helper.make_tensor_value_info("pixels", onnx.TensorProto.FLOAT, YOLO_SHAPE)
        answers = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name, _ in heads]
        graph = helper.make_graph(self.nodes, "yolo", [pixels], answers, self.weights)
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)


class Samples(quantization.CalibrationDataReader):
    def __init__(self, pixels: np.ndarray) -> None:
        self._feeds = iter([{"pixels": pixels}])

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._feeds, None)


def milliseconds(work: Callable[[], object], repeats: int = 15) -> float:
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return 1000 * float(np.median(times))


def painted_pile() -> np.ndarray:
    canvas = Canvas(np.full(PILE_SHAPE, (40, 90, 30), np.uint8))
    for place, (rank, suit) in enumerate(("9S", "8H", "7C", "6D")):
        face = paint_face(Clipart(), Chance(place), rank, suit)
        canvas.lay(face, np.eye(2) * INDEX_LENGTH / face.index_length, np.array((45, 20 + 52 * place)))
    return canvas.image


def compare_runtimes(file: str, pixels: np.ndarray, scratch: Path) -> None:
    quantization.quantize_static(
        WEIGHTS / file, scratch / file, Samples(pixels), activation_type=quantization.QuantType.QUInt8
    )
    opencv = cv2.dnn.readNetFromONNX(str(WEIGHTS / file))
    runs = {
        "onnxruntime float": partial(Network(WEIGHTS / file), pixels),
        "onnxruntime int8": partial(Network(scratch / file), pixels),
        "OpenCV DNN float": lambda: (opencv.setInput(pixels), opencv.forward()),
    }
    print(file, pixels.shape, "  ".join(f"{name} {milliseconds(run):.2f} ms" for name, run in runs.items()))


@click.command(help=__doc__)
@click.option("--need", default=0.0, help="Exit 1 unless the pile is so many times quicker.")
def main(need: float) -> None:
    cv2.setNumThreads(1)
    logging.disable(logging.WARNING)  # the quantiser advises a pre-processing step on every call
    pile, reader = painted_pile(), Reader()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        compare_runtimes(FINDER_FILE, finder_input(pile[::2, ::2].copy()).transpose(2, 0, 1)[None].copy(), scratch)
        compare_runtimes(CLASSIFIER_FILE, classifier_input(pile[:384, 40:80].reshape(8, 48, 40, 3)), scratch)
        network = Yolo()
        network.save(scratch / "yolo.onnx")
        yolo = milliseconds(partial(Network(scratch / "yolo.onnx"), np.ones(YOLO_SHAPE, np.float32)), repeats=5)
    ours = milliseconds(partial(reader.indices, pile, INDEX_LENGTH))
    print(f"YOLOv8n, {sum(np.prod(weight.dims) for weight in network.weights) / 1e6:.2f}M weights: {yolo:.0f} ms")
    print(
        f"One pile, {len(reader.indices(pile, INDEX_LENGTH))} indices: {ours:.1f} ms, {yolo / ours:.1f} times quicker"
    )
    if yolo / ours < need:
        raise click.ClickException(f"A pile must be {need} times quicker.")


if __name__ == "__main__":
    main()
