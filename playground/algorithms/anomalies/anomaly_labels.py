"""Which rows are known to be anomalies, going by their classes."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Data
from playground.data.dataset import UNLABELLED, Array
from playground.data.edits import ANOMALY_KINDS, NORMAL

NAMES = (*ANOMALY_KINDS, "anomaly", "outlier")
RARE = 0.2  # the largest share at which the rarer of two classes is taken for the anomalies


@dataclass(frozen=True, eq=False)
class AnomalyLabels:
    """Masks over the training rows. An unlabelled row is in none of them."""

    normal: Array
    anomalous: Array
    kinds: dict[str, Array]  # those of ANOMALY_KINDS that are present
    assumed: str = ""  # the class taken for the anomalies only because it is rare

    @property
    def labelled(self) -> Array:
        return self.normal | self.anomalous


def known_anomalies(data: Data) -> AnomalyLabels | None:
    """None unless the labels give both anomalies and normal points."""
    labelled = data.y != UNLABELLED
    present, sizes = np.unique(data.y[labelled], return_counts=True)
    names = _class_names(data)
    anomalous, assumed = np.isin(names, NAMES), ""
    if not anomalous.any() and len(present) == 2 and sizes.min() <= RARE * sizes.sum():
        rarer = present[sizes.argmin()]
        anomalous, assumed = data.y == rarer, data.classes[rarer]
    normal = labelled & ~anomalous
    if not (anomalous.any() and normal.any()):
        return None
    return AnomalyLabels(normal, anomalous, {kind: names == kind for kind in ANOMALY_KINDS if kind in names}, assumed)


def known_normal(data: Data) -> Array:
    """A mask. Where no anomaly is labelled, only a class that is called normal is known to be."""
    known = known_anomalies(data)
    return known.normal if known else np.isin(_class_names(data), [NORMAL])


def _class_names(data: Data) -> Array:
    """Each row's; empty if it is unlabelled."""
    return np.array([*(name.casefold() for name in data.classes), ""])[data.y]
