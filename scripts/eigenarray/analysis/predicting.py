"""Settings shared by the methods that build predictors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from eigenarray.analysis.limits import GRID, Genes, Repeats
from eigenarray.analysis.spec import Analysis, Sharded
from eigenarray.core.settings import Positive, Proportion
from eigenarray.preparation.spec import Step
from eigenarray.stats.learning.catalogue import CLASSIFIERS

if TYPE_CHECKING:
    ClassifierName = str
else:
    ClassifierName = Literal[tuple(CLASSIFIERS)]

ESTIMATOR_SHUFFLES = 19
Shuffles = Annotated[int, Field(ge=0, le=1_000_000)]


def default_shuffles(values: int) -> int:
    """Return the number of shuffles for a matrix of this many values: fewer if it is large."""
    if values <= 300_000:
        return 499
    return 199 if values <= 5_000_000 else 99


class Predicting(Analysis):
    """Which classifiers are tried, and on which genes."""

    supervised = True

    classifiers: Annotated[list[ClassifierName], Field(min_length=1)] = [
        "dlda",
        "weighted_voting",
        "knn",
        "linear_svm",
    ]
    """Those from `flda` on are scikit-learn's, and a hundred times slower."""
    gene_counts: Annotated[list[Genes], GRID] = [5, 10, 20, 50, 100]
    """Numbers of genes to try."""
    ranking: Literal["f", "signal_to_noise", "svm_rfe"] = "f"
    """How genes are ranked, inside each fold. `svm_rfe` is recursive elimination: a linear SVM
    drops the half of the genes with the least weights, again and again. It is far slower."""
    per_class: bool = False
    """Take equally many genes that are high in each class."""
    rank_unlogged: bool = False
    """Rank genes on the linear scale, and classify on the log scale."""
    neighbours: Annotated[list[Annotated[int, Field(ge=1, le=10_000)]], GRID] = [1, 3, 5]
    """kNN's k, for the inner loop to choose from."""
    svm_costs: Annotated[list[Positive], GRID] = [1]
    """The SVM's cost times the number of genes, for the inner loop to choose from."""

    def complete(self, steps: Sequence[Step]) -> None:
        """Require a group, refuse a ranking that cannot be `per_class`, and drop repeated names."""
        self.require("group")
        if self.ranking == "svm_rfe" and self.per_class:
            raise ValueError("svm_rfe weighs all genes together; drop per_class or change ranking")
        self.classifiers = list(dict.fromkeys(self.classifiers))

    @property
    def uses_estimators(self) -> bool:
        """Return whether any classifier is scikit-learn's, and so slow."""
        return any(CLASSIFIERS[name].from_scikit_learn for name in self.classifiers)


class Classifying(Predicting, Sharded):
    """How the classifiers are validated, tested and made to call samples."""

    validation: Literal["kfold", "leave_one_out"] = "kfold"
    """`kfold` is stratified and repeated."""
    folds: Annotated[int, Field(ge=3, le=10_000)] = 5
    """Fewer are used if a class is smaller than this."""
    repeats: Repeats | None = None
    """Of the k folds. Default: 3, or 2 with over 200 samples."""
    permutations: Shuffles | None = None
    """Shuffles of the labels, each through the whole procedure. Default: 499, 199 or 99, by
    the size of the matrix."""
    slow_permutations: Shuffles | None = None
    """The same for slow classifiers, and so for the average. Default: 19 for scikit-learn's, 39
    for the SVM with over 200 samples; never more than `permutations`."""
    costs: dict[str, Positive] = {}
    """By class, the cost of missing it; others cost 1. The inner loop sets the thresholds."""
    min_confidence: Proportion | None = None
    """A prediction that is less likely than this to be right is "no call". Default: 0.65, or less
    where withholding those calls does not lower the cross-validated error."""
    min_strength: Proportion = 0.3
    """The same for weighted voting alone, by Golub's prediction strength."""
    align: bool = True
    """Bring each held-out, unlabelled or later sample onto the training scale, by reference genes.
    If false it is taken as it is, and gets no call if its level is unlike the training data's."""

    def resampling_seconds(self, values: int) -> float:
        """Return the time of all shuffles, on one core and a matrix of this many values."""
        shuffles = default_shuffles(values) if self.permutations is None else self.permutations
        seconds = shuffles * (0.01 + values * 1e-8)
        if self.ranking == "svm_rfe":
            seconds += shuffles * (0.2 + values * 2e-6)
        if self.uses_estimators:
            slow = ESTIMATOR_SHUFFLES if self.slow_permutations is None else self.slow_permutations
            seconds += 20 * slow
        return seconds
