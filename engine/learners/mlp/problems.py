"""A problem to solve by hand: one step of backpropagation in a 2-2-1 network."""

from random import Random

from ...core import roles
from ...core.problem_kinds import Ask, Draft, NetworkFigure, ProblemKind, nonzero, points, table_of_points
from ...explain.notation import figure, without_quoting
from ...explain.working import Block, Row, Rule, ValueTable
from .explain.symbols import Symbols
from .model import NetworkModel
from .settings import MLP

_MOST_DRAWN = 4  # layers, and neurons in a layer


@roles.problem_kinds.register
def problem_kinds(learner: MLP) -> list[ProblemKind]:
    return [ProblemKind("backpropagation", "Backpropagation", _step)]


@roles.network_figure.register
def network_figure(model: NetworkModel) -> NetworkFigure | None:
    sizes, symbols = model.architecture.sizes, Symbols(model)
    if max(len(sizes), *sizes) > _MOST_DRAWN:
        return None
    names = [[without_quoting(symbols.value(depth, at)) for at in range(size)] for depth, size in enumerate(sizes)]
    return NetworkFigure(names, [matrix.tolist() for matrix in model.architecture.matrices(model.parameters)])


def _step(random: Random) -> Draft | None:
    """No neuron is near saturation and the output's weights are large, so that every weight moves visibly."""
    rows, classes = points(random, 2, (-2, -1, 1, 2)), random.sample("AB", 2)
    hidden = [[nonzero(random, 6) for _ in range(3)] for _ in range(2)]  # in tenths, with the bias last
    output = [random.choice((-1, 1)) * random.randint(6, 9) for _ in range(2)] + [nonzero(random, 3)]
    sums = [rows[0][0] * first + rows[0][1] * second + bias for first, second, bias in hidden]
    if not all(0 < abs(each) <= 10 for each in sums) or abs(sums[0]) == abs(sums[1]) or output[0] * output[1] > 0:
        return None
    rate = random.choice((5, 8, 9)) / 10
    first, second, last = ([tenths / 10 for tenths in unit] for unit in (*hidden, output))
    text: list[Block] = [
        "A network has two inputs, two hidden neurons h₁ and h₂, and one output o. The target t is 1 for class B and 0 "
        f"for class A. Take one step of backpropagation on row 1, with the learning rate η = {figure(rate)}. "
        "These are the weights before the step:",
        ValueTable.of(("into", "from x₁", "from x₂", "bias"), [Row((Rule("h₁"), *first)), Row((Rule("h₂"), *second))]),
        ValueTable.of(("into", "from h₁", "from h₂", "bias"), [Row((Rule("o"), *last))]),
        Rule("s = Σ a · w + bias", "a neuron's net input, from the value a that comes along each link"),
        Rule("value = 1 / (1 + exp(−s))", "for h₁, h₂ and o"),
        Rule("E = ½ (t − o)²"),
        Rule("δ = ∂E / ∂s", "for each neuron; find every δ before you change a weight"),
        Rule("w ← w − η · δ · a", "with the δ at the link's end; for a bias, a = 1"),
    ]
    asked = [Ask("s₁", "the net input of h₁"), Ask("h₁"), Ask("s₂", "the net input of h₂"), Ask("h₂")]
    asked += [Ask("sₒ", "the net input of o"), Ask("o"), Ask("E"), Ask("δₒ", "of o"), Ask("δ₁", "of h₁")]
    asked += [Ask("δ₂", "of h₂"), *(Ask(link, "the new weight") for link in ("h₁ → o", "x₁ → h₁", "x₂ → h₂"))]
    weights = [[[first[i], second[i]] for i in range(2)], [[last[0]], [last[1]]]]
    learner = MLP(hidden_layer_sizes=(2,), loss="squared_error").by_hand()
    learner = learner.changed(learning_rate=rate, initial_weights=(weights, [[first[2], second[2]], [last[2]]]))
    return Draft(learner, table_of_points(rows, classes), text, asked)
