"""The steps of a script that treat its columns as `Preparation` does."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from ..core.equivalent import Equivalent
from ..core.source import NUMPY, PANDAS, Call, Code
from ..data.derivation import Logarithm
from ..data.inputs import Inputs
from ..data.labels import MISSING_LABEL
from ..data.preparation import Preparation
from ..data.treatments import Gaps
from ..data.vocabulary import Vocabulary, word_totals
from .script_data import Rows

_NUMBER_STRATEGIES = {"median": "median", "mean": "mean", "commonest": "most_frequent"}


def preparing_notes(inputs: Inputs, preparation: Preparation) -> list[str]:
    kinds = {"text": inputs.categories, "sentences, whose words are counted": inputs.sentences}
    notes = [
        f"Columns of {kind}: {', '.join(f'{i} ({inputs.names[i]!r})' for i in positions)}."
        for kind, positions in kinds.items()
        if positions
    ]
    if inputs.logged:
        names = ", ".join(repr(preparation.names[preparation.given_positions.index(i)]) for i in inputs.logged)
        notes.append(f"Logarithms: {names}. A value that has none counts as the least training value.")
    return notes


def preparing_steps(rows: Rows, preparation: Preparation, equivalent: Equivalent) -> list[Call]:
    """Columns are picked by position, so that plain rows can be predicted too. They come out in `column_order`."""
    inputs, derivation = rows.inputs, preparation.derivation
    logarithms = {each.position: each for each in derivation.logarithms} if derivation else {}
    numbers = [i for i, levels in enumerate(inputs.levels) if not levels]
    parts: list[tuple[list[Call], Any]] = []
    for (gaps, logarithm), alike in groupby(numbers, lambda i: (inputs.treatment(i).gaps, logarithms.get(i))):
        columns = list(alike)
        steps = _filler(rows, columns, strategy=_NUMBER_STRATEGIES[gaps])
        parts.append(([*steps, _logarithm(logarithm)] if logarithm else steps, columns))
    if len(numbers) < len(inputs.names):
        parts = [([*steps, *equivalent.number_steps], columns) for steps, columns in parts]
    elif len(parts) == 1:
        return parts[0][0]
    for gaps, alike in groupby(inputs.categories, lambda i: inputs.treatment(i).gaps):
        columns = list(alike)
        parts.append((_for_labels(rows, columns, gaps, equivalent), columns))
    vocabularies = derivation.vocabularies if derivation else ()
    parts += [(_for_sentences(rows, each), each.position) for each in vocabularies]
    dense = {"sparse_threshold": 0} if vocabularies else {}
    return [Call("compose.make_column_transformer", *((_joined(steps), picked) for steps, picked in parts), **dense)]


def _joined(steps: Sequence[Call]) -> Call | str:
    return Call("pipeline.make_pipeline", *steps) if len(steps) > 1 else steps[0] if steps else "passthrough"


def _training(rows: Rows) -> Any:
    return slice(None) if rows.is_test is None else ~rows.is_test


def _filler(rows: Rows, columns: list[int], **options: Any) -> list[Call]:
    gaps = np.isnan(rows.inputs.values[:, columns])
    kept = {"keep_empty_features": True} if gaps[_training(rows)].all(axis=0).any() else {}
    return [Call("impute.SimpleImputer", **options, **kept)] if gaps.any() else []


def _logarithm(logarithm: Logarithm) -> Call:
    least = logarithm.least
    if not logarithm.shift:
        source = f"np.log(np.where(x > 0, x, {least!r}))"
    else:
        shifted = f"x + {-least!r}" if least else "x"
        source = f"np.log1p(np.where({shifted} > -1, {shifted}, 0))"
    return Call("preprocessing.FunctionTransformer", Code(f"lambda x: {source}", (NUMPY,)), validate=True)


def _for_labels(rows: Rows, columns: list[int], gaps: Gaps, equivalent: Equivalent) -> list[Call]:
    if equivalent.numbers_levels:
        encoder = Call("preprocessing.OrdinalEncoder", handle_unknown="use_encoded_value", unknown_value=-1)
    else:
        encoder = Call("preprocessing.OneHotEncoder", handle_unknown="ignore", sparse_output=False)
    how = (
        {"strategy": "most_frequent"} if gaps == "commonest" else {"strategy": "constant", "fill_value": MISSING_LABEL}
    )
    return [*_filler(rows, columns, **how, missing_values=Code("pd.NA", (PANDAS,))), encoder]


def _for_sentences(rows: Rows, vocabulary: Vocabulary) -> list[Call]:
    column = rows.inputs.values[:, vocabulary.position]
    totals = word_totals(column[_training(rows)], rows.inputs.levels[vocabulary.position] or ())
    options: dict[str, Any] = {}
    if dropped := [total for word, total in totals.items() if word not in vocabulary.places]:
        # scikit-learn would break a tie for the last place in its own way.
        splits_tie = max(dropped) >= min(totals.get(word, 0) for word in vocabulary.words)
        options = {"vocabulary": list(vocabulary.words)} if splits_tie else {"max_features": len(vocabulary.words)}
    counter = Call("feature_extraction.text.CountVectorizer", **options)
    if not np.isnan(column).any():
        return [counter]
    return [
        Call("preprocessing.FunctionTransformer", Code('lambda text: pd.Series(text).fillna("")', (PANDAS,))),
        counter,
    ]
