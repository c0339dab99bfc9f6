"""A shortcut for long files: a block of regular lines is converted whole, with no Python call for each cell.

The shortcut gives what `csv` and `CellBuffer.add_rows` give, or declines the block and leaves it to them.
Plain numbers are spelt as in JSON, and orjson rounds them exactly, several times faster than `float`.
"""

import re
import struct

import numpy as np

from ..arrays import Array, Flags, Floats, Ints
from .body import SUBTOTAL
from .grid import Block, CellBuffer

_NEWLINE, _QUOTE, _COMMA, _SPACE = b'\n", '
_QUOTED = re.compile(r' *"((?:[^"]|"")*+)"\s*')
_INNER_APOSTROPHE = re.compile(r"'(?<=[^,;|\t\n ]')[^,;|\t\n]|''")
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_LONGEST_PACKED = 32
_SLOT_BITS = 16


class _IrregularError(Exception):
    """The block needs the general reader."""


class PlainBlocks:
    def __init__(self, grid: CellBuffer, separator: str, quote: str = '"') -> None:
        self._grid, self._quote = grid, quote
        self._separator = ord(separator)
        self._numeric = np.array(grid.plan.numeric)
        # The words seen lately, by a hash of their bytes: the bytes in groups of eight, and the code.
        self._slot_bytes = np.zeros((_LONGEST_PACKED // 8 + 1, 1 << _SLOT_BITS), np.uint64)
        self._slot_codes = np.full(1 << _SLOT_BITS, grid.vocabulary[""], float)

    def convert(self, text: str) -> Block | None:
        if self._quote == "'":
            if '"' in text or _INNER_APOSTROPHE.search(text):
                return None
            text = text.replace("'", '"')
        try:
            return self._convert(self._bare(text.encode()))
        except _IrregularError:
            return None

    def _bare(self, data: bytes) -> bytes:
        """Take off padding, and quotation marks that stand round every cell."""
        mark = bytes([self._separator])
        if self._separator == _SPACE:
            if _QUOTE in data:
                raise _IrregularError
            chars = np.frombuffer(data.replace(b"\t", b" "), np.uint8)
            chars = chars[(chars != _SPACE) | np.append(False, (chars[:-1] != _SPACE) & (chars[:-1] != _NEWLINE))]
            return chars[(chars != _SPACE) | np.append(chars[1:] != _NEWLINE, False)].tobytes()
        first_line = data[: data.index(b"\n")]
        if first_line.count(_QUOTE) == 2 * len(self._numeric):
            bare = data.translate(None, b'"')
            if b'"' + bare.replace(mark, b'"' + mark + b'"').replace(b"\n", b'"\n"')[:-1] == data:
                return bare
        return data.replace(mark + b" ", mark) if mark + b" " in first_line and _QUOTE not in data else data

    def _convert(self, data: bytes) -> Block:
        width = len(self._numeric)
        chars = np.frombuffer(data, np.uint8)
        ends = self._cell_ends(data, chars)
        starts = np.concatenate(([0], ends[:-1] + 1))
        first = chars.take(starts)
        is_number = first - np.uint8(ord("0")) < 10
        if len(signed := np.flatnonzero(first == ord("-"))):
            is_number[signed] = chars.take(starts[signed] + 1) - np.uint8(ord("0")) < 10
        by_row = is_number.reshape(-1, width)
        by_row &= self._numeric
        # A row without a number may be empty, a remark or the header again.
        if not by_row.any(axis=1).all():
            raise _IrregularError
        words = np.flatnonzero(~is_number)
        word_starts, word_ends = starts[words], ends[words]
        # Numbers in disguise, quoted or padded, would fill the vocabulary.
        numbers = np.count_nonzero(is_number)
        if 5 * numbers < 4 * len(by_row) * self._numeric.sum():
            disguised = ((ends - starts > 4) & ~is_number).reshape(-1, width) & self._numeric
            if 8 * np.count_nonzero(disguised) > numbers:
                raise _IrregularError
        values = self._numbers(chars, ends, word_starts, word_ends)
        if len(words):
            parsed, values = values, np.empty(len(ends))
            values[is_number] = parsed
            values[words] = self._codes(data, word_starts, word_ends - word_starts)
        return Block(values.reshape(-1, width).T, ~by_row.T)

    def _cell_ends(self, data: bytes, chars: Array) -> Ints:
        is_newline = chars == _NEWLINE
        ends = np.flatnonzero(is_newline | (chars == self._separator))
        width, lines = len(self._numeric), np.count_nonzero(is_newline)
        if len(ends) != lines * width and _QUOTE in data:
            ends = ends[np.searchsorted(np.flatnonzero(chars == _QUOTE), ends) % 2 == 0]
        if len(ends) != lines * width or not is_newline[ends[width - 1 :: width]].all():
            raise _IrregularError
        return ends

    def _numbers(self, chars: Array, ends: Ints, word_starts: Ints, word_ends: Ints) -> Floats:
        """Blank out the words, and parse what is left as one JSON array."""
        import orjson

        buffer = bytearray(len(chars) + 3)
        buffer[0], buffer[-2:] = ord("["), b"0]"
        json = np.frombuffer(buffer, np.uint8)[1:-2]
        json[:] = chars
        decimal = self._grid.plan.decimal
        if decimal != ".":
            json[chars == ord(".")] = ord("?")
        if self._separator == _COMMA:
            json[ends[len(self._numeric) - 1 :: len(self._numeric)]] = _COMMA
        else:
            json[np.flatnonzero(chars == _COMMA)] = ord("." if decimal == "," else "?")
            json[ends] = _COMMA
        _blank(json, word_starts, word_ends + 1)
        try:
            parsed = orjson.loads(buffer)
            # Each cell begins as a number does, so it is one, or else the parser or the count objects.
            return np.frombuffer(struct.pack(f"{len(ends) - len(word_ends) + 1}d", *parsed))[:-1]
        except (orjson.JSONDecodeError, struct.error):
            raise _IrregularError from None

    def _codes(self, data: bytes, starts: Ints, lengths: Ints) -> Floats:
        """Look the words up by their bytes; only those not seen lately are decoded."""
        padded = data + bytes(_LONGEST_PACKED + 8)
        eights = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
        parts = [lengths.astype(np.uint64)]
        mixed = parts[0].copy()
        for offset in range(0, min(int(lengths.max()), _LONGEST_PACKED), 8):
            parts.append(eights[starts + offset] & _LOW_BYTES.take(lengths - offset, mode="clip"))
            mixed = (mixed ^ parts[-1]) * np.uint64(0x9E3779B97F4A7C15)
        slots = (mixed >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)
        unseen: Flags = lengths > _LONGEST_PACKED
        for part, stored in zip(parts, self._slot_bytes, strict=False):
            unseen |= stored.take(slots) != part
        codes = self._slot_codes.take(slots)
        if len(new := np.flatnonzero(unseen)):
            spans = zip(starts[new].tolist(), (starts + lengths)[new].tolist(), strict=True)
            raw = [data[start:end] for start, end in spans]
            known = {word: self._grid.vocabulary[_unquoted(word)] for word in dict.fromkeys(raw)}
            codes[new] = list(map(known.__getitem__, raw))
            new = new[np.unique(slots[new], return_index=True)[1]]
            self._slot_codes[slots[new]] = codes[new]
            for part, stored in zip(parts, self._slot_bytes, strict=False):
                stored[slots[new]] = part[new]
        return codes


def _blank(chars: Array, starts: Ints, ends: Ints) -> None:
    lengths = ends - starts
    positions = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    chars[positions + np.arange(len(positions))] = _SPACE


def _unquoted(raw: bytes) -> str:
    word = raw.decode()
    if '"' in word:
        if not (match := _QUOTED.fullmatch(word)):
            raise _IrregularError
        word = match[1].replace('""', '"')
    if SUBTOTAL.match(word := word.strip()):
        raise _IrregularError
    return word
