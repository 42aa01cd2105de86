"""A scene that suits each entry, for tests that must not change whenever an entry's example does."""

from functools import partial

from playground.algorithms.sequences.hmm import ice_creams
from playground.core.algorithm import ALL, Example
from playground.data import catalogue
from playground.engine.scene import example_scene


def on(data, **settings):
    return Example(partial(catalogue.load, data), "", **settings)


STOCK = {
    "distributions": on("stretched"),
    "optimisers": on("line"),
    "vectors": on("circles"),
    "dimensionality": on("moons", parameters={"n_added": 30}),
    "confounding": on("stretched"),
    "bayes-decision": on("imbalanced", parameters={"loss": ((0, 1), (20, 0))}),
    "bayes-optimal": on("separable"),
    "decision-tree": on("penguins", parameters={"max_depth": 3}),
    "knn": on("moons"),
    "kernel-perceptron": on("circles", parameters={"kernel": "poly", "gamma": 1}),
    "logistic-regression": on("imbalanced"),
    "multiclass-svm": on("blobs"),
    "naive-bayes": on("penguins"),
    "nearest-centroid": on("blobs"),
    "one-r": on("iris"),
    "ordinal-svm": on("ordered"),
    "perceptron": on("separable"),
    "rank-svm": on("ordered"),
    "structured-svm": on("noisy-stroke"),
    "svm": on("moons", parameters={"C": 10}),
    "zero-r": on("imbalanced"),
    "knn-regression": on("sine", parameters={"n_neighbors": 9}),
    "linear-regression": on("line"),
    "local-regression": on("sine"),
    "regularisation": on("sine"),
    "model-tree": on("auto-mpg", parameters={"max_leaf_nodes": 3}, features=("weight",), target="mpg"),
    "regression-tree": on("steps", parameters={"max_leaf_nodes": 4}),
    "adaboost": on("circles"),
    "bagging": on("moons"),
    "mixture-of-experts": on("circles"),
    "random-forest": on("wine"),
    "stacking": on("moons"),
    "voting": on("wine", parameters={"estimators": "decision-tree; naive-bayes; knn n_neighbors=1"}),
    "gradient-boosting": on("sine", parameters={"max_depth": 2, "learning_rate": 0.3, "n_estimators": 20}),
    "active-learning": on("stretched", hidden_share=0.99),
    "self-training": on("unequal-sizes", hidden_share=0.99),
    "cnn": on("digits", features=ALL),
    "mlp": on("circles"),
    "pretraining": on("digits", features=ALL),
    "mlp-regression": on("sine"),
    "agglomerative": on("circles", parameters={"linkage": "single", "n_clusters": 2}),
    "choose-k": on("blobs"),
    "dbscan": on("spirals"),
    "divisive": on("blobs"),
    "fuzzy-c-means": on("iris"),
    "gmm": on("stretched"),
    "kmeans": on("iris"),
    "contextual-anomaly": on("seattle-weather", parameters={"contamination": 0.01}),
    "cluster-anomaly": on("collective-anomalies", parameters={"n_clusters": 3, "contamination": 0.07}),
    "knn-anomaly": on("outliers"),
    "gaussian-anomaly": on("global-anomalies"),
    "isolation-forest": on("global-anomalies"),
    "lof": on("unequal-densities"),
    "autoencoder": on("arch"),
    "pca": on("iris", features=("petal_length_cm", "sepal_length_cm")),
    "gan": on("circles"),
    "vae": on("moons"),
    "apriori": on("groceries"),
    "hmm": Example(ice_creams, ""),
    "rnn": on("sentences"),
    "attention": on("sentences"),
    "masked-words": on("sentences"),
    "augmentation": on("moons", parameters={"method": "jitter"}),
    "binning": on("blobs", parameters={"strategy": "kmeans", "n_bins": 3}),
    "imputation": on("penguins"),
    "scaling": on("penguins", features=("bill_length_mm", "body_mass_g")),
    "bias-variance": on("sine", parameters={"train_size": 25}),
    "concept-drift": on("separable"),
    "cross-validation": on("moons"),
    "fairness": on("two-groups", parameters={"bias": "model", "remedy": "per-group"}),
    "filter-selection": on(
        "wine", parameters={"score_func": "anova-f", "k": 6, "learner": "naive-bayes"}, features=ALL
    ),
    "holdout": on("breast-cancer", parameters={"learner": [{"id": "decision-tree", "max_depth": 3}]}),
    "leakage": on("pure-noise"),
    "learning-curve": on("circles"),
    "subset-selection": on("wine", parameters={"learner": "naive-bayes"}, features=ALL),
    "roc": on("breast-cancer"),
    "tuning": on("wine"),
}


def stock_scene(name="svm"):
    return example_scene(name, STOCK[name])
