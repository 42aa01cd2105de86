"""The picture of a regression on two features: its plane, or for a polynomial its curved sheet."""

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts.surfaces import RegressionPlane, floor_around, steady_range
from playground.core.models import Regressor

HEADROOM = 2  # how far from the targets and from 0 the picture follows a fit, in spans of those


def regression_plane(data: Data, model: Regressor) -> RegressionPlane:
    """In the canvas's units, whatever scaling the model was trained with."""
    floor, fitted = floor_around(data.X), np.asarray(model.predict(data.X))
    sheet = np.asarray(model.predict(floor.reshape(-1, 2))).reshape(floor.shape[:2])
    X, names = data.X, [feature.name for feature in data.features]
    if data.scaler:
        X, floor = data.scaler.restore(X), data.scaler.restore(floor)
        names = [name.removeprefix("scaled ") for name in names]
    usual = np.append(data.y, 0)
    followed = fitted.clip(usual.min() - HEADROOM * np.ptp(usual), usual.max() + HEADROOM * np.ptp(usual))
    return RegressionPlane(
        "Fit 3D",
        np.column_stack([X, data.y]),
        fitted,
        np.dstack([floor, sheet]),
        steady_range(np.append(data.y, followed)),
        (names[0], names[1], data.target),
        data_rows=np.arange(len(X)),
    )
