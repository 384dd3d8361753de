"""The settings. Models are fitted to the training rows only."""

from . import given

FOLDS, SHUFFLE, SEED = given.folds, given.shuffle, given.seed
INNER_FOLDS = given.inner_folds  # for tuning inside each fold
COMPARE_BY = given.compare_by  # "folds", "loo" or "validation"
LOSS = given.loss
LEVEL = given.level  # of every interval
SHOW_TEST = given.revealed  # Look at the test error once, after choosing your model.
CLASSES = given.classifies
if given.classes:
    CLASS_NAMES = given.classes  # what the targets 0, 1, … stand for
THRESHOLD = given.threshold  # the least probability that counts as the positive class
