"""Muon for the hidden weights and AdamW for the rest.

PyTorch's own Muon takes no convolutions and works in bfloat16, which most CPUs only emulate.
"""

import torch
from torch import Tensor, nn

MOMENTUM = 0.9
DECAY = 0.03
ADAM_SHARE = 0.3  # of Muon's learning rate
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # Keller Jordan's coefficients


def orthogonalised(gradient: Tensor) -> Tensor:
    matrix = gradient.flatten(1)
    matrix = matrix / (matrix.norm() + 1e-7)
    first, second, third = NEWTON_SCHULZ
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, second * gram + third * gram @ gram, matrix, beta=first)
    return matrix.view(gradient.shape)


class Optimiser(nn.Module):
    """A module, so that one state dict holds the network and the momenta."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network
        named = dict(network.named_parameters())
        self._hidden = [named.pop(name) for name in list(named) if named[name].ndim > 1 and not name.startswith("head")]
        self.momenta = nn.ParameterList(
            nn.Parameter(torch.zeros_like(weight), requires_grad=False) for weight in self._hidden
        )
        self.adam = torch.optim.AdamW(named.values(), weight_decay=0.01, fused=True)

    def descend(self, loss: Tensor, rate: float) -> None:
        self.network.zero_grad()
        loss.backward()
        self.adam.param_groups[0]["lr"] = rate * ADAM_SHARE
        self.adam.step()
        with torch.no_grad():
            for weight, momentum in zip(self._hidden, self.momenta, strict=True):
                momentum.lerp_(weight.grad, 1 - MOMENTUM)
                weight.mul_(1 - rate * DECAY).sub_(orthogonalised(weight.grad.lerp(momentum, MOMENTUM)), alpha=rate)
