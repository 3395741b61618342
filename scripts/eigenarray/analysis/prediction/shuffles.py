"""The permutation test of a cross-validated balanced error."""

from dataclasses import dataclass, replace

from eigenarray.analysis.predicting import ESTIMATOR_SHUFFLES, Classifying, default_shuffles
from eigenarray.analysis.prediction.null import null_distribution
from eigenarray.analysis.prediction.setup import Setup
from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.parallel import Share
from eigenarray.stats.learning.performance import balanced_error, error_rates
from eigenarray.stats.learning.procedure import out_of_fold
from eigenarray.stats.nulls.relabelling import Relabellings

SVM_SHUFFLES = 39


@dataclass(frozen=True)
class PermutationTest:
    """One set of shuffles, and the classifiers that get their p-values from it."""

    setup: Setup
    shuffles: Relabellings
    # The classifiers that are tested, among `setup.procedure.names`.
    names: list[str]

    def null_errors(self, seed: int, share: Share) -> Floats:
        """Return the balanced errors as shuffles x `names`, with 0 outside this share."""
        procedure = self.setup.procedure
        wanted = [procedure.names.index(name) for name in self.names]

        def errors(unit_labels: Ints) -> Floats:
            labels = unit_labels[self.setup.validation.experiment.units.of_sample]
            scores = out_of_fold(self.setup.cross_validate(labels, seed))
            return balanced_error(error_rates(scores, labels), labels, procedure.weights)[wanted]

        return null_distribution(errors, self.shuffles, share, len(wanted))


def permutation_tests(setup: Setup, spec: Classifying, seed: int) -> dict[str, PermutationTest]:
    """Return one test for `all` classifiers, or one for the `quick` and a shorter for the `slow`.

    The average counts as slow if any classifier is. A test with no shuffles is left out.
    """
    procedure = setup.procedure
    n_quick, n_slow = spec.permutations, spec.slow_permutations
    if n_quick is None:
        n_quick = default_shuffles(len(setup.labels) * len(setup.data.genes))
    if n_slow is None:
        n_slow = min(n_quick, ESTIMATOR_SHUFFLES if spec.uses_estimators else SVM_SHUFFLES)
    quick = [classifier for classifier in procedure.classifiers if not classifier.slow]
    tests = {"all": PermutationTest(setup, setup.shuffles(n_quick, seed), procedure.names)}
    if len(quick) < len(procedure.classifiers) and n_slow != n_quick:
        quick_setup = replace(setup, procedure=replace(procedure, classifiers=quick))
        quick_names = [classifier.name for classifier in quick]
        slow_names = [name for name in procedure.names if name not in quick_names]
        tests = {
            "quick": PermutationTest(quick_setup, setup.shuffles(n_quick, seed), quick_names),
            "slow": PermutationTest(setup, setup.shuffles(n_slow, seed), slow_names),
        }
    return {key: each for key, each in tests.items() if each.shuffles.count and each.names}
