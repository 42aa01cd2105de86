"""Fuzzy c-means: every point belongs to every cluster by a degree u, and pulls on each centre with the weight uᵐ."""

from dataclasses import dataclass, field, replace

import numpy as np

from playground.algorithms.clustering import examples, memberships
from playground.algorithms.clustering.centres import check_enough, furthest_move, placed, tell_start, trail_marks
from playground.algorithms.clustering.kmeans_working import memberships_table, weighted_means_tables
from playground.algorithms.clustering.voronoi import Voronoi
from playground.algorithms.shared.scales import column_scales, zeroed_squares
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Table
from playground.core.marks import Centres, Mark, Rings
from playground.core.parameters import choice, integer, number, positions
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.soft import SoftPartition
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.digits import addition, position, spreads_of, vector_quotient
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering import fuzzy_c_means as textbook
from playground.wording import count, listing, num, tex, tex_sum, tex_vector, vector

ITERATION = 1
TOGETHER = 0.02  # centres this near, as a share of the points' spread, have run together


class Line(Pseudocode):
    START = "choose k starting centres"
    SHARE = "memberships: nearer centres get more"
    MOVE = "move each centre to its weighted mean"
    REPEAT = "repeat until the memberships settle"


@dataclass(frozen=True)
class Parameters:
    n_clusters: int = integer(3, "k · clusters", 1, 10, limits=(1, 30))
    m: float = number(
        2,
        "m · fuzzifier",
        1.1,
        6,
        limits=(1.01, 50),
        log=True,
        help="A larger m shares each point more evenly between the clusters. Near 1, the method acts like k-means.",
    )
    init: str = choice(
        "random",
        "Initialisation",
        {"random": "at random", "manual": "placed by hand"},
        help="Where the centres start. You can also drag them on the canvas.",
        clears=("centres",),
    )
    centres: tuple[tuple[float, ...], ...] = positions("Centres", counted_by="n_clusters", when={"init": ("manual",)})
    tol: float = number(
        1e-4,
        "Tolerance",
        1e-8,
        0.1,
        limits=(0, 1),
        log=True,
        help="The run stops when no membership changes by more than this.",
    )
    max_iter: int = integer(200, "Maximum iterations", 1, 300, limits=(1, 1000), log=True)


@dataclass(frozen=True, eq=False)
class FuzzyClusters(Voronoi, SoftPartition):
    """The nearest centre has the largest share, so the boundaries are those of k-means."""

    m: float = field(kw_only=True)

    def probabilities(self, X: Array) -> Array:
        return textbook.memberships(X, self.centroids, self.m)

    def explain(self, x: Array) -> Story:
        u = self.probabilities(x[None])[0]
        return Story(
            f"This spot is {memberships.in_words(u)}. The distances are {listing(map(num, self.distances(x)))}.",
            marks=[memberships.spokes(x, self.centroids, u)],
        )


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, k, m = data.X, parameters.n_clusters, parameters.m
    check_enough(len(X), k, "n_clusters")
    scales = column_scales(data)
    if parameters.init == "manual":
        centres = np.array(parameters.centres[:k]).reshape(-1, X.shape[1])
        where = placed(k, len(parameters.centres))
    else:
        centres = textbook.random_centres(X, k, rng, scales)
        where = "at random among the points"
    caption = (
        f"Must a point belong to just one cluster? "
        f"Start with {count(k, 'centre')} {where}. Drag one to try another start."
    )
    yield Step(tell_start(data, caption, handles(centres), k), Line.START)
    if len(centres) < k:
        return "waiting for centres"

    trail: tuple[Array, ...] = (centres,)
    model, before = FuzzyClusters(centres, scales, m=m), None
    for event in textbook.fuzzy_c_means(X, centres, m, parameters.tol, scales):
        if isinstance(event, textbook.Moved):
            trail = (*trail, event.centres)
            model = FuzzyClusters(event.centres, scales, m=m)
        else:
            u = event.u
        metrics = {"objective": zeroed_squares(textbook.objective(X, trail[-1], u, m), len(X), scales.max())}
        match event:
            case textbook.Moved():
                yield Step(tell_move(data, m, scales, trail), Line.MOVE, model, metrics, ITERATION)
            case textbook.Shared() if len(trail) <= parameters.max_iter:
                row, before = memberships.most_changed(before, u), u
                yield Step(tell_memberships(data, model, trail, row, u[row].copy()), Line.SHARE, model, metrics)
            case _:
                break
    converged = isinstance(event, textbook.Converged)
    yield Step(tell_end(data, m, trail, converged), Line.REPEAT, model, metrics, ITERATION)
    return "converged" if converged else "out of iterations"


# What each step says and shows. The memberships are worked out again, so that no step need keep its own.


def handles(centres: Array) -> Centres:
    return Centres(centres, "centres", {"init": "manual"}, label="centre", groups=np.arange(len(centres)))


def picture(data: Data, trail: tuple[Array, ...], u: Array, caption: str, formula: list[str], *extra: Mark) -> Story:
    centres, widths = trail[-1], spreads_of(data.X)
    rows = [(str(j + 1), num(u[:, j].sum()), vector(position(centres[j], widths))) for j in range(len(centres))]
    return Story(
        caption,
        formula,
        [*extra, handles(centres)],
        [Table("Clusters", ("cluster", "total membership", "centre"), rows, on_request=True)],
        memberships.strongest(u),
        memberships=u,
        chart_first=False,
        omits=memberships.omitted(data),
    )


@told_later
def tell_memberships(data: Data, model: FuzzyClusters, trail: tuple[Array, ...], row: int, own: Array) -> Telling:
    """`own` are the memberships of the point in `row`."""
    caption = (
        f"A point's membership is highest in the nearest cluster. {data.subject(row)} is {memberships.in_words(own)}."
    )
    yield caption
    j, power = int(memberships.strongest(own)), 2 / (model.m - 1)
    distances = np.linalg.norm(ties.zeroed(trail[-1] - data.X[row], model.scales), axis=1)
    working = []
    if distances[j] > 0:
        [ratios] = operands(own[j], lambda terms: 1 / terms.sum(), (distances[j] / distances) ** power)
        distances, power = operands(own[j], lambda d, p: 1 / ((d[j] / d) ** p).sum(), distances, power)
        working = [
            rf"u_{{{j + 1}}} = 1 \,/\, \sum_j (d_{{{j + 1}}} / d_j)^{{{tex(power)}}}",
            rf"= 1 / ({tex_sum(ratios)}) = {tex(own[j])}",
        ]
    marks = memberships.spokes(data.X[row], trail[-1], own), Rings([row], label=data.name(row), role="focus")
    formula = [f"d = {tex_vector(distances)}", *working]
    u = model.probabilities(data.X)
    story = picture(data, trail, u, caption, formula, *marks)
    return replace(story, working=lambda: [memberships_table(data, trail[-1], u, [row])])


@told_later
def tell_move(data: Data, m: float, scales: Array, trail: tuple[Array, ...]) -> Telling:
    j, shift = furthest_move(trail[-2], trail[-1], scales)
    moves = f"Centre {j + 1} moves furthest." if shift else "Each is there already."
    caption = f"Each centre moves to the mean of all the points, weighted by their memberships. {moves}"
    yield caption
    u, centre = textbook.memberships(data.X, trail[-2], m), trail[-1][j]
    weights, shown = u[:, j] ** m, position(centre, spreads_of(data.X))
    formula = [rf"c_{{{j + 1}}} = \sum u^{{{tex(m)}}} x \,/\, \sum u^{{{tex(m)}}}"]
    if weights.any():
        formula += [f"= {vector_quotient(centre * weights.sum(), weights.sum(), shown)}", f"= {tex_vector(shown)}"]
    story = picture(data, trail, u, caption, formula, *trail_marks(trail[-2:], "move to the weighted mean"))
    story = replace(story, working=lambda: weighted_means_tables(data, u**m, m, trail[-1], j))
    question = WhereTo(f"Where will centre {j + 1} go?", centre, about=trail[-2][j])
    # Beside the mean weight rather than 0, so that the points that hardly pull stay in sight.
    return replace(story, question=question, sizes=weights + weights.mean() / 2, size_name=f"weight for centre {j + 1}")


@told_later
def tell_end(data: Data, m: float, trail: tuple[Array, ...], converged: bool) -> Telling:
    u = textbook.memberships(data.X, trail[-1], m)
    centres, iterations = trail[-1], count(len(trail) - 1, "iteration")
    caption = f"The memberships were still changing at the limit of {iterations}."
    if converged:
        caption = f"The memberships have settled after {iterations}."
    remark = memberships.shared_points(u, "membership", sure=0.6)
    near = np.triu(textbook.squared_gaps(centres, centres) <= TOGETHER**2 * data.X.var(axis=0).sum(), 1)
    if near.any():
        first, second = np.argwhere(near)[0] + 1
        remark = f"Centres {first} and {second} have run together, and halve the same points. Lower m or k."
    caption += f" {remark}"
    yield caption
    squared = (ties.zeroed(data.X[:, None] - centres, column_scales(data)) ** 2).sum(axis=2)
    parts = (u**m * squared).sum(axis=0)
    formula = [rf"J = \sum u^{{{tex(m)}}} \|x - c\|^2", f"= {addition(parts)}"]
    story = picture(data, trail, u, caption, formula, *trail_marks(trail))
    return replace(story, working=lambda: [memberships_table(data, centres, u)])


FUZZY_C_MEANS = Algorithm(
    id="fuzzy-c-means",
    title="Fuzzy c-means",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.fuzzy_c_means, textbook.random_centres),
    pseudocode=Line.texts(),
    grains=("half-step", "iteration"),
    grain_labels={"half-step": "step"},
    setup_stops=1,
    metrics={"objective": "objective J"},
    works=Example(
        examples.touching_clusters,
        "The clusters are round and touch each other. A point between two clusters gets a partial membership of both.",
        {"tol": 0.02},
        seed=13,
    ),
    fails=Example(
        "unequal-sizes",
        "The clusters differ greatly in size. "
        "Like k-means, the method splits the large cluster and joins the small ones.",
    ),
)
