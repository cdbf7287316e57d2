"""The geometry of a whole batch of crops at once."""

import numpy as np

from blitzcam.vision.arrays import Array


def homographies(sources: Array, targets: Array) -> Array:
    """(n, 3, 3): the maps between (n, 4, 2) quads."""
    return np.asarray(_from_basis(targets) @ np.linalg.inv(_from_basis(sources)))


def _from_basis(quads: Array) -> Array:
    corners = np.concatenate([quads, np.ones((*quads.shape[:-1], 1))], axis=-1).swapaxes(-1, -2)
    return np.asarray(corners[..., :3] * np.linalg.solve(corners[..., :3], corners[..., 3:]).swapaxes(-1, -2))


def affine_maps(linear: Array, origins: Array, middles: Array) -> Array:
    """(n, 3, 3): those that take one point of a crop, `origins`, to each of `middles`."""
    maps = np.tile(np.eye(3), (len(linear), 1, 1))
    maps[:, :2, :2], maps[:, :2, 2] = linear, middles - linear @ origins
    return maps


def projected(matrices: Array, points: Array) -> Array:
    """Each of (n, k, 2) sets of points by its own map."""
    mapped = points @ matrices[:, :, :2].swapaxes(1, 2) + matrices[:, None, :, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def reordered(quads: Array, *, turned: Array, mirrored: Array) -> Array:
    """Starting `turned` corners further on, and going round the other way where `mirrored`."""
    order = (np.arange(4) ^ mirrored[:, None]) + turned[:, None]
    return np.take_along_axis(quads, order[..., None] % 4, axis=1)
