"""An animated GIF, encoded a frame at a time so that only one frame is ever held."""

import numpy as np

from ..arrays import Array
from ..picking import leading

TRAILER = b";"
_UNCHANGED = 255  # the transparent entry of a frame's palette
_EXACT = 128  # of a palette's colours
_KEEP_FRAME = 1  # GIF's disposal method: the next frame is drawn over this one


class GifEncoder:
    """Encodes a GIF as the results of `frame` in order, then `TRAILER`. Pillow's `save` would hold every frame."""

    def __init__(self) -> None:
        self._former: Array | None = None

    def frame(self, pixels: Array, milliseconds: int) -> bytes:
        """The bytes of the next frame. `pixels` is shaped (height, width, 3), and only changed ones are written."""
        from PIL import GifImagePlugin, Image

        first = self._former is None
        changed = np.ones(pixels.shape[:2], bool)
        if self._former is not None:
            differs = pixels != self._former
            changed = differs[..., 0] | differs[..., 1] | differs[..., 2]
            changed[0, 0] |= not changed.any()  # a frame cannot be empty
        self._former = pixels
        rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        entries = np.full(changed[box].shape, _UNCHANGED, np.uint8)
        palette, entries[changed[box]] = _in_palette(pixels[changed])  # all of it is spent on what has changed
        image = Image.fromarray(entries)
        image.putpalette(palette.ljust(768, b"\0"))
        header = GifImagePlugin.getheader(image, info={"loop": 0})[0] if first else []
        options = {"duration": milliseconds, "disposal": _KEEP_FRAME}
        if not first:
            options |= {"transparency": _UNCHANGED, "include_color_table": True}
        parts = GifImagePlugin.getdata(image, (int(columns[0]), int(rows[0])), **options)
        encoded = b"".join([*header, *parts])
        parts.clear()  # the list belongs to a class, which would keep it until the next full collection
        return encoded


def _in_palette(pixels: Array) -> tuple[bytes, Array]:
    """A palette, and each pixel's entry in it. The commonest colours stay exact, so flat areas do not flicker."""
    from PIL import Image

    packed = pixels[:, 0].astype(np.uint32) << 16 | pixels[:, 1].astype(np.uint32) << 8 | pixels[:, 2]
    distinct, counts = np.unique(packed, return_counts=True)
    order = leading(counts)
    colours = (distinct[order, None] >> np.array([16, 8, 0])).astype(np.uint8)
    palette, entries = colours[:_UNCHANGED].tobytes(), np.arange(len(colours))
    if len(colours) > _UNCHANGED:
        rest = Image.fromarray(colours[None, _EXACT:]).quantize(_UNCHANGED - _EXACT, Image.Quantize.MAXCOVERAGE)
        palette = (colours[:_EXACT].tobytes() + bytes(rest.getpalette() or ()))[: 3 * _UNCHANGED]
        entries[_EXACT:] = np.asarray(rest)[0] + _EXACT
    return palette, entries[order.argsort()][np.searchsorted(distinct, packed)]


def evenly(first: int, last: int, most: int) -> list[int]:
    """At most `most` (2 or more) whole places from `first` to `last`, with both ends."""
    return sorted(set(np.linspace(first, last, min(most, last - first + 1)).round().astype(int).tolist()))
