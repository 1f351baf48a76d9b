"""Makes the hand finder's 8-bit weights from its trained ones: `python -m vision.training.hands.quantize`.

It looks at every frame, so it is the one network whose speed is worth a little precision.
"""

from pathlib import Path

import click
import numpy as np
import onnx
from onnxruntime import quantization

from vision.motion.hands import HANDS_FILE
from vision.reader.networks.runtime import WEIGHTS
from vision.training.hands.examples import SHAPES, painted_examples
from vision.training.painting.chance import Chance

FLOAT_FILE = "hands_float.onnx"
BATCHES = 10  # of each shape


class _PaintedMoments(quantization.CalibrationDataReader):
    def __init__(self) -> None:
        chance = Chance("hands/quantize")
        self._moments = (pixels[None] for shape in SHAPES * BATCHES for pixels in painted_examples(chance, shape)[0])

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"pixels": pixels} for pixels in self._moments), None)


def quantize(folder: Path) -> None:
    model = onnx.load(folder / FLOAT_FILE)
    quantization.quantize_static(
        model,
        folder / HANDS_FILE,
        _PaintedMoments(),
        quant_format=quantization.QuantFormat.QOperator,
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,  # or sums overflow on x86 processors without VNNI
        nodes_to_exclude=[model.graph.node[-1].name],  # rounded answers would tie, and one hand would have two peaks
        extra_options={"CalibMovingAverage": True},
    )


@click.command(help=__doc__)
@click.option("--out", default=WEIGHTS, type=click.Path(exists=True, path_type=Path), help="Where the weights are.")
def main(out: Path) -> None:
    quantize(out)


if __name__ == "__main__":
    main()
