"""Why a network predicts what it does for one example."""

import numpy as np

from ....arrays import Floats
from ....core import roles
from ....explain.explanation import Explanation
from ....explain.formula import Formula, compared
from ....explain.notation import figure, literal, percent, series
from ....explain.sums import summed
from ....explain.working import Block, Details, Section
from ....picking import leading
from ..model import NetworkModel
from .forward import MOST_NEURONS_WRITTEN, ForwardPass, network_sentence, weight_tables


def example_pass(model: NetworkModel, prepared: Floats) -> ForwardPass:
    values, sums = model.forward(prepared[None])
    return ForwardPass(model, [each[0] for each in (*values, model.output.values(sums[-1]))], [s[0] for s in sums])


@roles.explain_prediction.register
def explain_prediction(model: NetworkModel, prepared: Floats) -> Explanation:
    forward = example_pass(model, prepared)
    outputs = model.finish(forward.sums[-1][None])[0]
    if model.classes is None:
        names = model.target_names[:MOST_NEURONS_WRITTEN]
        answer = series([f"{name} = {figure(value)}" for name, value in zip(names, outputs, strict=False)])
        results = _numbers(forward, outputs)
    else:
        answer = f"class {model.class_name(outputs.argmax())}, with probability {percent(outputs.max())}"
        results = _probabilities(forward, outputs)

    def sections() -> list[Section]:
        weights = Details(f"Its {len(model.parameters):,} weights and biases", lambda: weight_tables(model))
        ending: list[Block] = [*results, f"The answer is {answer}."]
        return [
            Section("The network", [network_sentence(model), weights]),
            Section("Forward", forward.blocks()),
            Section("The answer", ending),
        ]

    sentence = f"The inputs flow through the network and give {answer}."
    layers = [formula for depth in range(1, forward.last + 1) for formula in forward.formulas(depth)]
    formulas = (*forward.extra_inputs()[:MOST_NEURONS_WRITTEN], *layers, *results)
    return Explanation(sentence, formulas, sections=sections)


def _numbers(forward: ForwardPass, outputs: Floats) -> list[Formula]:
    """The outputs in the targets' own units."""
    scaling, symbols = forward.model.target_scaling, forward.symbols
    formulas = []
    for j, value in enumerate(outputs[:MOST_NEURONS_WRITTEN]):
        name, o, symbol = symbols.output("ŷ", j), forward.a(forward.last, j), symbols.output("o", j)
        if scaling.is_identity:
            formulas.append(Formula(name, value, symbol, mark=o.mark))
        else:
            centre, scale = forward.model.target_scaling_words
            work = o * scaling.scale[j] + scaling.centre[j]
            formulas.append(Formula(name, value, f"{symbol} · {scale} + {centre}", work, o.mark))
    return formulas


def _probabilities(forward: ForwardPass, shares: Floats) -> list[Formula]:
    """The probabilities of the likeliest classes."""
    model, last = forward.model, forward.last

    def name(k: int) -> str:
        return f"P({literal(model.class_name(k))})"

    if forward.sizes[-1] == 1:
        o = forward.a(last, 0)
        earlier = Formula(name(0), shares[0], "1 − o", 1 - o if shares[0] > 1e-9 else None)
        return compared([earlier, Formula(name(1), shares[1], "o", mark=o.mark)])
    likeliest = np.sort(leading(shares, MOST_NEURONS_WRITTEN)).tolist()
    if model.output.squared_error:
        return _shares(forward, shares, {k: name(k) for k in likeliest})
    return compared(
        [Formula(name(k), shares[k], forward.symbols.output("o", k), mark=forward.a(last, k).mark) for k in likeliest]
    )


def _shares(forward: ForwardPass, shares: Floats, names: dict[int, str]) -> list[Formula]:
    """Each class has a sigmoid of its own, so the outputs need not add up to 1."""
    last, values = forward.last, forward.values[-1]
    whole = Formula("Σo", values.sum(), work=summed(values, lambda k: forward.a(last, k).mark))
    parts = [
        Formula(name, shares[k], f"{forward.symbols.output('o', k)} / Σo", forward.a(last, k) / whole.result)
        for k, name in names.items()
    ]
    return [whole, *compared(parts)]
