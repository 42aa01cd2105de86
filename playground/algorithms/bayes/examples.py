"""The small tables on which the Bayesian classifiers open."""

import numpy as np
import scipy

from playground.data.dataset import Column, Dataset, drawn


def blood_tests() -> Dataset:
    """One feature, and a disease that one patient in four has. The values lie at their Gaussians' quantiles."""
    classes = (4.0, 45), (6.4, 15)
    levels = [mean + scipy.special.ndtri((np.arange(size) + 0.5) / size) for mean, size in classes]
    columns = (
        Column("biomarker level", "numeric", np.concatenate(levels).round(2)),
        Column("diagnosis", "nominal", np.repeat([0.0, 1.0], [45, 15]), ("healthy", "ill")),
    )
    return Dataset("Blood tests", columns, ("biomarker level", "diagnosis"), "diagnosis")


def fruit() -> Dataset:
    """Within each class the two features are independent. Neither parts the classes by itself."""
    rng = np.random.default_rng(5)
    sizes = np.vstack([rng.normal([7.7, 6.9], [0.7, 0.45], (25, 2)), rng.normal([6.1, 8.0], [0.5, 0.65], (15, 2))])
    return drawn("Fruit", sizes.round(1), np.repeat([0, 1], [25, 15]), ("apple", "pear"), ("width (cm)", "height (cm)"))


def ten_points() -> Dataset:
    """So few that several lines stay probable."""
    across = [1, 1.2, 2.6, 3.6, 4, 5.4, 6, 7.2, 8.4, 8.2]
    up = [1.4, 4.8, 3.1, 0.8, 5.3, 2.2, 4.2, 0.9, 3, 5.2]
    return drawn("Ten points", np.column_stack([across, up]), np.array([1, 1, 1, 1, 0, 1, 0, 0, 0, 0]))
