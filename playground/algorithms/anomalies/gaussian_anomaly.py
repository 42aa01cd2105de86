"""Anomalies by density: fit a Gaussian, or a mixture of them, and a point is an outlier where the density is low."""

from collections.abc import Generator
from dataclasses import asdict, dataclass, replace

import numpy as np

from playground.algorithms.anomalies import examples, ranking, working
from playground.algorithms.anomalies.anomaly_labels import known_normal
from playground.algorithms.clustering import mixtures
from playground.algorithms.shared.scales import column_scales, equalised
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Table
from playground.core.marks import Centres, Circle, Ellipses, Labels, Mark, Rings, Segments
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError, Offer
from playground.printing.digits import position, spreads_of, vector_quotient
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.anomalies import gaussian_anomaly as textbook
from playground.textbook.arrays import Array
from playground.textbook.clustering.gmm import Maximised, em
from playground.textbook.clustering.gmm_starts import collapsed, equal_gaussians, promising_centres
from playground.textbook.clustering.mixtures import Mixture, full, usual_floor
from playground.wording import count, listing, num, shortened, tex, tex_vector

STAGE = 1
WAVES = 12
MOST_SPOKES = 400
ROOMY = 1  # standard deviations: a shorter leg has no room for its label
CODE = (textbook.mahalanobis, textbook.density_score, textbook.centre_of, textbook.gaussian_around, equal_gaussians, em)
LEAST_GAIN, MOST_ITERATIONS = 1e-4, 200


class Line(Pseudocode):
    START = "find the mean μ"
    FIT = "find the covariance Σ"
    SCORE = "score = Mahalanobis distance from μ"
    RANK, FLAG = ranking.PSEUDOCODE


@dataclass(frozen=True)
class Parameters:
    n_components: int = integer(1, "Components", 1, 8, limits=(1, 30))
    fit_on: str = choice(
        "all",
        "Fit on",
        {"all": "all points", "normal": "known normal ones"},
        help="If the fitted points include anomalies, these stretch the Gaussian towards them.",
    )
    contamination: float = ranking.contamination_parameter()
    threshold: float | None = ranking.threshold_parameter()


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    if parameters.n_components == 1:
        return Line.texts()
    return "start with k equal Gaussians", "fit them by EM", "score = how low the density is", *ranking.PSEUDOCODE


def score(mixture: Mixture, X: Array) -> Array:
    return textbook.mahalanobis(X, mixture) if len(mixture.means) == 1 else textbook.density_score(X, mixture)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    used = rows_to_fit(data, parameters)
    X, k = data.X[used], parameters.n_components
    floor = usual_floor(X)
    if k == 1:
        mean = textbook.centre_of(X, column_scales(data))
        yield Step(tell_mean(data, used, mean), Line.START, grain=STAGE)
        mixture = textbook.gaussian_around(mean, X, floor)
        yield Step(tell_covariance(data, used, mixture), Line.FIT, grain=STAGE)
    else:
        mixture = yield from fit_mixture(data, used, k, floor, rng)

    scores = score(mixture, data.X)
    scales = (mixture.scale + ties.magnitude(column_scales(data) / mixtures.deviations(mixture))) * (1 + scores)
    scores = equalised(scores, scales)
    # Outwards in waves, which get smaller as the points get more anomalous.
    order, left = np.argsort(scores, kind="stable"), np.geomspace(len(scores), 1, WAVES + 1)[1:].round().astype(int)
    for scored in np.unique(len(scores) + 1 - left):
        told = tell_distance(data, mixture, scores, order[:scored])
        yield Step(told, Line.SCORE, None, {"score": scores[order[scored - 1]]}, STAGE)
    model = DensityScorer(scores, mixture)
    return (yield from ranking.rank_and_flag(data, model, scales, parameters, Line.RANK, Line.FLAG))


def rows_to_fit(data: Data, parameters: Parameters) -> Array:
    """A mask."""
    used = known_normal(data) if parameters.fit_on == "normal" else np.ones(len(data.X), bool)
    if not used.any():
        raise InputError(
            "No point is known to be normal. Mark an anomaly with the Anomaly tool, or name a class 'normal'.",
            Offer("Fit on all points", {"parameters": asdict(replace(parameters, fit_on="all"))}),
        )
    if used.sum() < 2 * parameters.n_components:
        raise InputError(
            f"Each Gaussian needs at least 2 points to fit, which makes {2 * parameters.n_components}, "
            f"but it has only {used.sum()}. Add some."
        )
    return used


def fit_mixture(
    data: Data, used: Array, k: int, floor: float, rng: np.random.Generator
) -> Generator[Step, None, Mixture]:
    X = data.X[used]
    mixture = equal_gaussians(X, promising_centres(X, k, full, floor, rng), full, floor)
    yield Step(tell_start(data, used, mixture), Line.START, grain=STAGE)
    fits = (event for event in em(X, mixture, full, floor) if isinstance(event, Maximised))
    for iteration, (mixture, likelihood, gain) in enumerate(fits, 1):
        done = bool(abs(gain) < LEAST_GAIN) or iteration == MOST_ITERATIONS
        yield Step(tell_iteration(data, used, mixture, iteration, likelihood, done), Line.FIT, grain=STAGE * done)
        if done:
            break
    return mixture


@dataclass(frozen=True, eq=False)
class DensityScorer(ranking.Detector):
    mixture: Mixture

    @property
    def label(self) -> str:
        return label_of(self.mixture)

    def predict(self, X: Array) -> Array:
        return score(self.mixture, X)

    def explain(self, x: Array) -> Story:
        mixture, nearest = self.mixture, self.mixture.likeliest(x[None])[0]
        distance = ties.zeroed(mixture.squared_distances(x[None])[0, nearest] ** 0.5, mixture.scale)
        density = np.exp(mixture.log_density(x[None])[0])
        caption = (
            f"This spot is {num(distance)} standard deviations from mean {nearest + 1}. The density here is "
            f"{num(density) if density else 'almost 0'}, and the score {num(self.predict(x[None])[0])}."
        )
        return Story(caption, marks=measuring(mixture, x)[0])

    def marks(self) -> list[Mark]:
        return [ellipses(self.mixture), mean_marks(self.mixture.means)]

    def alarm_marks(self, threshold: float, flagged: Array) -> list[Mark]:
        return [*self.marks(), ranking.boundary(self, threshold)]


# What each step says and shows


def label_of(mixture: Mixture) -> str:
    return "Mahalanobis distance" if len(mixture.means) == 1 else "density score"


def ellipses(mixture: Mixture) -> Ellipses:
    return Ellipses(mixture.means, mixture.covariances, label="1σ and 2σ")


def mean_marks(means: Array) -> Centres:
    return Centres(means, texts=["μ"] * (len(means) == 1), label="mean")


def left_out(used: Array) -> Rings:
    return Rings(np.flatnonzero(~used), label="left out of the fit", role="faint")


def points(used: Array) -> str:
    return count(used.sum(), "point" if used.all() else "known normal point")


def picture(data: Data, used: Array, mixture: Mixture, caption: str, formula: list[str]) -> Story:
    rows = mixtures.table_rows(mixture, num)
    marks = [ellipses(mixture), left_out(used), mean_marks(mixture.means)]
    distances = np.sqrt(mixture.squared_distances(data.X).min(axis=1))
    histogram = ranking.score_histogram(distances, "Mahalanobis distance")
    table = Table("Fit", mixtures.HEADER, rows, on_request=True)
    return Story(caption, formula, marks, [histogram, table], omits=("classes",))


def measuring(mixture: Mixture, x: Array) -> tuple[list[Mark], Array, Array]:
    """The way to x along the axes of its likeliest Gaussian, longest first; each leg's length; each axis's σ."""
    nearest = mixture.likeliest(x[None]).tolist()
    mean, covariance = mixture.means[nearest], mixture.covariances[nearest]
    axes, variances, _ = np.linalg.svd(covariance[0])
    legs, distance = (x - mean[0]) @ axes, float(mixture.squared_distances(x[None])[0, nearest[0]] ** 0.5)
    legs = ties.zeroed(legs, mixture.scale * np.sqrt(variances) + np.abs(legs).max())
    corners = np.vstack([mean, mean + np.cumsum(legs[:, None] * axes.T, axis=0)])
    marks: list[Mark] = [Segments(mean, x, role="focus")]
    if len(x) <= 2 and len(mixture.means) == 1:  # only then do the legs on the canvas add up to the score
        lengths = np.abs(legs) / np.sqrt(variances)
        texts = [f"{num(length)}σ" for length in lengths] if lengths.min() > ROOMY else []
        marks = [
            Ellipses(mean, covariance, (distance,), label="same Mahalanobis distance", role="focus"),
            Segments(corners[:-1], corners[1:], arrows=True, texts=texts),
        ]
    return marks, np.abs(legs), np.sqrt(variances)


@told_later
def tell_mean(data: Data, used: Array, mean: Array) -> Telling:
    rows, shown = np.flatnonzero(used), position(mean, spreads_of(data.X))
    caption = (
        f"Are the outliers simply the points furthest from the mean? "
        f"Fit a Gaussian to the {points(used)}, starting with that mean."
    )
    yield caption
    formula = [rf"\mu = {vector_quotient(mean * len(rows), len(rows), shown)}", f"= {tex_vector(shown)}"]
    spokes = Segments(rows[:: len(rows) // MOST_SPOKES + 1], mean, role="faint")
    cells = [(feature.name, num(value)) for feature, value in zip(data.features, shown, strict=True)]
    marks = [spokes, left_out(used), mean_marks(mean[None])]
    histogram = ranking.score_histogram(np.linalg.norm(data.X - mean, axis=1), "Euclidean distance")
    table = Table("Fit", ("feature", "mean μ"), cells, on_request=True)
    story = Story(caption, formula, marks, [histogram, table], omits=("classes",))
    return replace(story, working=lambda: [working.means_table(data, len(rows), mean)])


@told_later
def tell_covariance(data: Data, used: Array, mixture: Mixture) -> Telling:
    [covariance], [widths] = mixture.covariances, mixtures.deviations(mixture)
    spreads = np.sqrt(np.linalg.svd(covariance, compute_uv=False))
    caption = (
        "The covariance gives it a shape. One standard deviation, σ, "
        f"is {num(spreads[0])} along its longest axis and {num(spreads[-1])} along its shortest."
    )
    if spreads[-1] ** 2 < 2 * usual_floor(data.X[used]):
        caption = (
            "The points have no spread in some direction, so the Gaussian is given a hair's width there. "
            "Anything off it will score very high."
        )
    yield caption
    covariance = ties.zeroed(covariance, mixture.scale * np.outer(widths, widths))
    formula = [r"\Sigma = \sum (x - \mu)(x - \mu)^T / n"]
    formula += [rf"\Sigma_{{{index + 1}}} = {tex_vector(row)}" for index, row in enumerate(covariance[:2])]
    story = picture(data, used, mixture, caption, formula)
    return replace(story, working=lambda: [working.covariance_table(data, data.X[used])])


@told_later
def tell_start(data: Data, used: Array, mixture: Mixture) -> Telling:
    caption = f"Start with {len(mixture.means)} equal Gaussians, spread over the {points(used)}."
    yield caption
    return picture(data, used, mixture, caption, [mixtures.DENSITY_FORMULA])


@told_later
def tell_iteration(data: Data, used: Array, mixture: Mixture, iteration: int, likelihood: float, done: bool) -> Telling:
    caption = (
        f"EM iteration {iteration}: an E-step and an M-step refit the Gaussians. "
        f"The mean log-likelihood is {num(likelihood)}{', and the fit ends here' * done}."
    )
    if len(flat := collapsed(data.X[used], mixture, full, usual_floor(data.X[used]))):
        caption = (
            f"Iteration {iteration}: Gaussian {listing(map(str, flat + 1), 5)} has collapsed onto a few points, "
            "which will now look the most normal of all. Try fewer Gaussians."
        )
    yield caption
    return picture(data, used, mixture, caption, mixtures.likelihood_formula(likelihood, int(used.sum())))


@told_later
def tell_distance(data: Data, mixture: Mixture, scores: Array, scored: Array) -> Telling:
    point, score = scored[-1], scores[scored[-1]]
    further = int(np.count_nonzero(scores > score))
    beyond = f"{count(further, 'point scores', 'points score')} higher" if further else "No point scores higher"
    euclidean = np.linalg.norm(data.X - mixture.means[0], axis=1)
    further_out = int(ties.below(euclidean[point], euclidean, euclidean.max()).sum())
    deceptive = len(mixture.means) == 1 and not further and further_out > 0
    if deceptive:
        beyond += f", though {count(further_out, 'is', 'are')} further in Euclidean distance"
    caption = (
        f"The Mahalanobis distance of {data.name(point)} is {num(score)} standard deviations, "
        f"along the ellipse's axes. {beyond}."
    )
    if len(mixture.means) > 1:
        densities = textbook.highest_log_density(mixture), mixture.log_density(data.X[[point]])[0]
        top, here = operands(score, lambda top, here: np.sqrt(2 * max(top - here, 0)), *densities)
        caption = (
            f"The log-density is {num(here)} at {data.name(point)} and {num(top)} at the highest mean, "
            f"so its score is {num(score)}. {beyond}."
        )
    yield caption
    way, legs, spreads = measuring(mixture, data.X[point])
    if len(mixture.means) > 1:
        [drop] = operands(score, lambda drop: np.sqrt(2 * drop), score**2 / 2)
        formula = [r"s = \sqrt{2\,(\ln p_{\text{top}} - \ln p(x))}", rf"= \sqrt{{2 \cdot {tex(drop)}}} = {tex(score)}"]
    else:
        shown = operands(score, lambda legs, spreads: np.linalg.norm(legs / spreads), legs, spreads)
        terms = shortened((f"({tex(leg)} / {tex(spread)})^2" for leg, spread in zip(*shown, strict=True)), r"\cdots", 3)
        formula = [r"d^2 = (x - \mu)^T \Sigma^{-1} (x - \mu)", f"= {' + '.join(terms)}", f"d = {tex(score)}"]
    marks = [ellipses(mixture), *way, mean_marks(mixture.means), Rings([point], role="focus")]
    if len(mixture.means) == 1:
        marks.append(Labels([point], [f"{num(round(score, 1))}σ"], role="focus"))
    if deceptive:
        marks.insert(0, Circle(mixture.means, euclidean[point], label="same Euclidean distance", role="ghost"))
    charts = [ranking.scores_so_far(scores, label_of(mixture), scored, point)]
    question = None if len(scored) < len(scores) else WhereTo("Which point will score highest?", [point])
    story = Story(caption, formula, marks, charts, question=question, omits=("classes",))
    if len(mixture.means) > 1:
        return story
    return replace(story, working=lambda: [working.mahalanobis_table(data, mixture, scores, scored)])


GAUSSIAN_ANOMALY = Algorithm(
    id="gaussian-anomaly",
    title="Statistical anomalies",
    task=Task.ANOMALY,
    parameters=Parameters,
    steps=narrate,
    code=(*CODE, *ranking.CODE),
    pseudocode=pseudocode,
    grains=("iteration", "stage", "phase"),
    grain_labels={"stage": "contour", **ranking.PHASE_LABEL},
    metrics={"score": "anomaly score", **ranking.METRICS},
    uses_distances=False,
    works=Example(
        examples.against_the_trend,
        "The normal points form one ellipse, which a Gaussian fits well. "
        "Points outside it have a low density and are flagged.",
        {"contamination": 0.03},
    ),
    fails=Example(
        "collective-anomalies",
        "The mixture fits one Gaussian to a group of anomalies, so they look normal. "
        "Fit it on known normal points instead.",
        {"n_components": 3, "contamination": 0.07},
    ),
)
