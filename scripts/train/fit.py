"""Fits one part of the model on the arrays that train.mjs wrote: once without each fold, then on everything.

Usage: fit.py FOLDER vocabulary|first|second
"""

import base64
import json
import os
import struct
import sys

import lightgbm
import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

SEED = 20261225
FOLDS = 5
LEAST_SITES_PER_WORD = 8
TREES = {
    "first": {"num_iterations": 40, "num_leaves": 96, "learning_rate": 0.14},
    "second": {"num_iterations": 112, "num_leaves": 96, "learning_rate": 0.055, "feature_fraction": 0.2},
}
SHARED = {
    "objective": "cross_entropy",
    "feature_fraction": 0.3,
    "min_data_in_leaf": 100,
    "lambda_l2": 20,
    "max_depth": 7,  # forest.ts lays every tree out to this depth.
    "max_bin": 63,
    "use_missing": False,
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": int(os.environ.get("THREADS", 1)),
    "verbose": -1,
}

folder, part = sys.argv[1:3]


def load(name, dtype=np.float32):
    return np.fromfile(f"{folder}/{name}", dtype=dtype)


labels, weights, folds, sites = load("labels"), load("weights"), load("folds"), load("sites")
weights /= weights.mean()


def vocabulary_fitter():
    hashes, columns = np.unique(load("hashes", np.int32), return_inverse=True)
    rows = csr_matrix((load("strengths"), columns, load("starts", np.int32)))
    rows.sum_duplicates()

    def fit(chosen):
        own = rows[chosen]
        by_site = csr_matrix((np.ones(own.shape[0]), (sites[chosen].astype(int), np.arange(own.shape[0])))) @ own
        common = np.flatnonzero(np.asarray((by_site > 0).sum(axis=0)).ravel() >= LEAST_SITES_PER_WORD)
        model = LogisticRegression(C=0.05, max_iter=300).fit(own[:, common], labels[chosen] > 0.5, weights[chosen])
        steps = np.clip(np.round(model.coef_[0] * 32), -127, 127).astype(int)
        return b"".join(struct.pack("<ib", word, step) for word, step in zip(hashes[common], steps) if abs(step) > 1)

    return fit


def pack(node):
    if "leaf_value" in node:
        return struct.pack("<Bf", 255, node["leaf_value"])
    return struct.pack("<Bf", node["split_feature"], node["threshold"]) + pack(node["left_child"]) + pack(node["right_child"])


def forest_fitter():
    rows = load("rows").reshape(len(labels), -1)

    def fit(chosen):
        data = lightgbm.Dataset(rows[chosen], labels[chosen], weight=weights[chosen])
        trees = lightgbm.train({**SHARED, **TREES[part]}, data).dump_model()["tree_info"]
        return b"".join(pack(tree["tree_structure"]) for tree in trees)

    return fit


fit = vocabulary_fitter() if part == "vocabulary" else forest_fitter()
print(json.dumps([base64.b64encode(fit(folds != fold)).decode() for fold in range(FOLDS + 1)]))
