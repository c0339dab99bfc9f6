"""The tick labels of an axis of numbers or times."""

import numpy as np

from ..explain.notation import DAY, FIRST_DATE, LAST_DATE, YEAR, figure

# NumPy's unit, its usual length in seconds, and the round counts of it.
_STEPS = (
    ("s", 1, (1, 2, 5, 15, 30)),
    ("m", 60, (1, 2, 5, 15, 30)),
    ("h", 3600, (1, 2, 3, 6, 12)),
    ("D", DAY, (1, 2, 7, 14)),
    ("M", 2_629_746, (1, 2, 3, 6)),
    ("Y", YEAR, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)),
)


def tick_spacing(rough: float) -> float:
    """A round distance between ticks that is near `rough`."""
    decade = 10.0 ** np.floor(np.log10(rough))
    return float(next(step * decade for step in (1, 2, 5, 10) if step * decade >= rough * 0.8))


def round_ticks(low: float, high: float, most: float) -> dict[float, str]:
    """About `most` round numbers between `low` and `high`, each with its label."""
    if not 0 < high - low < np.inf:
        return {}
    spacing = tick_spacing((high - low) / max(most, 2))
    counts = np.arange(np.ceil(low / spacing - 1e-9), np.floor(high / spacing + 1e-9) + 1)
    values = (counts * spacing + 0.0).tolist()  # adding 0 turns −0 into 0
    return dict(zip(values, number_ticks(values), strict=True))


def number_ticks(values: list[float]) -> list[str]:
    """Short labels for these values, such as 20k, because many zeros would not fit beside an axis."""
    sizes = [abs(value) for value in values if value]
    if sizes and 1e4 <= max(sizes) < 1e9 and all(round(size, 6) % 500 == 0 for size in sizes):
        unit, letter = (1e6, "M") if max(sizes) >= 1e6 and min(sizes) >= 1e5 else (1e3, "k")
        return [figure(value / unit, 12) + (letter if value else "") for value in values]
    return list(map(_short, values))


def _short(value: float) -> str:
    text, digits = figure(value, 12), np.format_float_scientific(value, 11, trim="-", exp_digits=1)
    return digits.replace("+", "").replace("-", "−") if len(text) > 6 and len(digits) < len(text) - 1 else text


def date_ticks(low: float, high: float, most: float) -> dict[float, str]:
    """About `most` round times between `low` and `high`, in seconds since 1970 UTC, each with its label."""
    low, high = max(low, FIRST_DATE), min(high, LAST_DATE)
    if not low < high:
        return {}
    steps = [(unit, count, count * length) for unit, length, counts in _STEPS for count in counts]
    unit, count, _ = next((step for step in steps if step[2] * max(most, 2) >= high - low), steps[-1])
    kind = f"datetime64[{unit}]"
    shift = 1970 if unit == "Y" else 0
    first, last = np.array([low, high]).astype(np.int64).astype("datetime64[s]").astype(kind).astype(np.int64)
    times = np.arange(first - (first + shift) % count, last + 1, count).astype(kind)
    texts = np.datetime_as_string(times.astype("datetime64[m]") if unit == "h" else times).tolist()
    seconds = times.astype("datetime64[s]").astype(float).tolist()
    # The year would crowd a time of day.
    return {
        at: text[5:].replace("T", " ") if "T" in text else text
        for at, text in zip(seconds, texts, strict=True)
        if low <= at <= high
    }
