"""The point by which a card is found: the middle of what shows of a face, or of a back's print."""

import torch
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from blitzcam.models.training.scene_cache import INKED_BIT

_BARE_PAPER_WEIGHT = 0.03
_DEEPEST_PX = 10
"""Half a card's width."""


def anchors(marks: Tensor, is_face: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """From (n, h, w) marks, for each of (n, k) owners: its anchor, and how many pixels of it and of its print show."""
    (count, h, w), kinds = marks.shape, is_face.shape[1]
    owners, inked = marks % INKED_BIT, (marks >= INKED_BIT).float()
    depth = _depths(owners)
    x, y = torch.meshgrid(*(torch.arange(side, device=marks.device) for side in (w, h)), indexing="xy")
    weight = torch.where(of_owners(is_face, owners), depth**3, (inked + _BARE_PAPER_WEIGHT) * depth.sqrt())
    values = torch.stack([weight, weight * x, weight * y, torch.ones_like(weight), inked])
    # Row by row at first, since a GPU is slow to add many numbers to one place.
    sums = values.new_zeros(len(values), count, h, kinds).scatter_add(3, owners.expand_as(values), values).sum(2)
    middle_x, middle_y = sums[1:3] / sums[0].clamp(min=1e-9)
    # The middle of an L-shaped part may lie on the card that covers it.
    under = owners.flatten(1).gather(1, (middle_y.round() * w + middle_x.round()).long())
    costs = torch.hypot(x - of_owners(middle_x, owners), y - of_owners(middle_y, owners)) - 1.2 * depth
    ranks = (costs * 8).int() * (h * w) + (y * w + x).int()
    nearest = ranks.new_full((count, h, kinds), 2**30).scatter_reduce(2, owners, ranks, "amin").amin(1) % (h * w)
    is_own = (under == torch.arange(kinds, device=marks.device))[..., None]
    points = torch.where(is_own, torch.stack([middle_x, middle_y], 2), torch.stack([nearest % w, nearest // w], 2))
    return points, sums[3], sums[4]


def of_owners(values: Tensor, owners: Tensor) -> Tensor:
    """(n, k) values spread over (n, h, w) pixels."""
    return values.gather(1, owners.flatten(1)).view_as(owners)


def _depths(owners: Tensor) -> Tensor:
    """How far each pixel lies within its card."""
    padded = F.pad(owners.float(), (1, 1, 1, 1))
    rim = (F.max_pool2d(padded, 3, 1) != -F.max_pool2d(-padded, 3, 1)).float()
    depth = 1.5 - rim
    for _ in range(_DEEPEST_PX - 1):
        rim = F.max_pool2d(rim, 3, 1, 1)
        depth = depth + 1 - rim
    return depth
