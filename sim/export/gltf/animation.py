"""One glTF animation, keyed on frames."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from ..spaces import to_xyzw
from .document import Document, text_of

TRANSLATION, ROTATION, SCALE = PATHS = "translation", "rotation", "scale"  # in the order of a Track
EARLY = 0.5  # of a frame: things appear and vanish between frames, where no rounding of a time matters
STEP = 0.1  # of a frame before a step, the old value is keyed again: assimp blends all keys, stepped or not


class Animation:
    def __init__(self, document: Document, rate: float, first: int, last: int) -> None:
        """A frame's time is its number over the rate. glTF has no time below 0, so all is put off if need be."""
        self.zero_frame = min(first, 0)
        self._document, self._rate, self._end_frames = document, rate, np.unique([first, last])
        self._samplers: list[str] = []
        self._channels: list[str] = []
        self._times = cache(self._add_frames)

    def key(self, nodes: Sequence[int], path: str, first: int, values: np.ndarray) -> None:
        """`values` (N, T, 3 or 4) has a row for each frame from `first`."""
        self._add_channels(nodes, path, self._times(first, values.shape[1]), values)

    def hold(self, nodes: Sequence[int], path: str, values: np.ndarray) -> None:
        """`values` (N, 3 or 4) have a key at each end, by which an animation that never moves still has its length."""
        self._add_channels(nodes, path, self._ends, values[:, None].repeat(len(self._end_frames), axis=1))

    def show(self, node: int, first: int, scales: np.ndarray, is_shown: np.ndarray) -> None:
        """Scale a node to nothing while it is not shown. Both arrays start at `first`, and their last rows hold."""
        count = max(len(scales), len(is_shown))
        scales, is_shown = (rows[np.minimum(np.arange(count), len(rows) - 1)] for rows in (scales, is_shown))
        scales = scales * is_shown[:, None]
        changes = np.flatnonzero(np.diff(scales, axis=0).any(axis=1)) + 1
        frames = first + np.r_[0, (changes[:, None] - (EARLY + STEP, EARLY)).flat]
        values = scales[None, np.r_[0, (changes[:, None] - (1, 0)).flat]]
        self._add_channels([node], SCALE, self._add_times(frames), values, ',"interpolation":"STEP"')

    def close(self, name: str) -> None:
        if self._channels:
            lists = f'"samplers":[{",".join(self._samplers)}],"channels":[{",".join(self._channels)}]'
            self._document.add_text("animations", f'{{"name":{text_of(name)},{lists}}}')

    @cached_property
    def _ends(self) -> int:
        return self._add_times(self._end_frames)

    def _add_times(self, frames: np.ndarray) -> int:
        return self._document.accessor(((frames - self.zero_frame) / self._rate).astype(np.float32), is_bounded=True)

    def _add_frames(self, first: int, count: int) -> int:
        return self._add_times(np.arange(first, first + count))

    def _add_channels(self, nodes: Sequence[int], path: str, times: int, values: np.ndarray, more: str = "") -> None:
        outputs, samplers = self._document.accessors(in_file(path, values)), enumerate(nodes, len(self._samplers))
        self._samplers += [f'{{"input":{times},"output":{output}{more}}}' for output in outputs]
        self._channels += [f'{{"sampler":{at},"target":{{"node":{node},"path":"{path}"}}}}' for at, node in samplers]


def in_file(path: str, values: np.ndarray) -> np.ndarray:
    return to_xyzw(values) if path == ROTATION else values.astype(np.float32, copy=False)
