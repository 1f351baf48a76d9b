"""Starts a network from exported weights, so that the shipped ones can be trained further."""

from itertools import pairwise
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from vision.training.loop import Lesson


def warm_start(network: nn.Module, exported: Path, lesson: Lesson) -> None:
    """Give the network's layers the weights of the file's, in order, for as long as the network has layers.

    Exporting folds each batch norm into the convolution before it. One batch of `lesson` shows what such a norm
    must now scale and shift by to change nothing.
    """
    graph = onnx.load(exported).graph
    tensors = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    saved = (
        [tensors[name] for name in node.input[1:]]
        for node in graph.node
        if node.op_type in ("Conv", "MatMul", "Gemm", "BatchNormalization")
    )
    layers = [layer for layer in network.modules() if hasattr(layer, "weight")]
    hooks = []
    with torch.no_grad():
        for layer, following in pairwise([*layers, nn.Identity()]):
            if isinstance(layer, nn.BatchNorm2d):
                continue
            values = next(saved)
            if isinstance(following, nn.BatchNorm2d):
                hooks.append(_unfold(following, values.pop()))
            elif isinstance(layer, nn.Linear) and layer.bias is None:
                values = [values[0].T]
            for own, value in zip(layer.state_dict().values(), values, strict=False):
                own.copy_(value)
        lesson()
    for hook in hooks:
        hook.remove()


def blend(exported: Path, earlier: onnx.ModelProto, share: float) -> None:
    """Move the file's weights back towards those from which they were trained, by this share of the way."""
    model = onnx.load(exported)
    for own, other in zip(model.graph.initializer, earlier.graph.initializer, strict=True):
        mean = (1 - share) * numpy_helper.to_array(own) + share * numpy_helper.to_array(other)
        own.CopyFrom(numpy_helper.from_array(mean, own.name))
    onnx.save(model, exported)


def _unfold(norm: nn.BatchNorm2d, bias: Tensor) -> torch.utils.hooks.RemovableHandle:
    def measure(_: nn.Module, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
        norm.weight.copy_((variance + norm.eps).sqrt())
        norm.bias.copy_(mean + bias)
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)

    return norm.register_forward_pre_hook(measure)
