"""pyqtgraph's views, boxes, axes and items, in the playground's look. The canvas and the charts are made of these."""

import pyqtgraph as pg

pg.setConfigOptions(antialias=True, mouseRateLimit=0, exitCleanup=False, imageAxisOrder="row-major")
