"""One model for the variances of all genes in all groups, from limma's pooling to Welch's t.

Gene g's variance in component k (a group, or a stratum of a mixed model) is

    sigma2[g, k] = s[g] * f[c, k] * d[g, k].

s has the scaled inverse chi-square prior of Smyth (2004). The deviations d are inverse chi-square
on nu[c] degrees of freedom, with E log d = 0, and f are the components' typical factors. A gene
belongs to one class c of `LIKENESS`: with nu infinite it has one variance, and with nu small each
component speaks for itself. The classes' proportions, f and the prior of s are fitted to all genes
by maximum likelihood. The classes of the least likeness are left out unless the genes show that
they exist, since even a trace of one would rule the far tail of every gene's p-value.

A contrast's variance is a weighted sum of the sigma2. Within each class its posterior is matched
to a scaled inverse chi-square by the first three cumulants of its log. The standardized effect is
a mixture of Student's distributions, one for each class.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from eigenarray.core.arrays import Floats, Ints, chunks, ratio
from eigenarray.stats.models.moderation import fit_prior, inverse_trigamma, squeeze, trigamma

LIKENESS = np.array([10_000.0, 20.0, 6.0, 2.0])
NODES, NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(7)
PRIOR_DF_RANGE = (0.5, 1000.0)
MOST_GENES_FITTED = 3000
# Fewer genes cannot show how alike the variances are, so each component speaks for itself.
FEWEST_GENES_FITTED = 20
# Each class counts this many genes more than it has, since EM cannot raise a proportion from 0.
PSEUDO_COUNT = 0.1
ROUNDS = 6
GENES_AT_ONCE = 2048
# Of a prior that says next to nothing.
VAGUE_DF = 0.01


@dataclass(frozen=True)
class _Class:
    """The genes' posterior if they are of one class. Arrays end in nodes x genes, or in genes."""

    likelihood: Floats
    # Quadrature over log s.
    nodes: Floats
    weights: Floats
    # Components x nodes x genes: the scale of the inverse gamma prior of each variance.
    scales: Floats


@dataclass(frozen=True)
class _Genes:
    """Components x genes. All is halved, as the parameters of gamma distributions are."""

    # Sums of squares, in units of the gene's prior variance.
    squares: Floats
    df: Floats
    prior_df: float

    def part(self, genes: slice) -> "_Genes":
        return _Genes(self.squares[:, genes], self.df[:, genes], self.prior_df)

    def _mode(self, half: float, relative: Floats) -> tuple[Floats, Floats]:
        """Of the posterior of log s, which is concave, by Newton's method; and its width."""
        shape = half + self.df
        prior = self.prior_df
        mode = np.log((prior + half * relative.sum(axis=0)) / (prior + self.df.sum(axis=0)))
        for _ in range(6):
            inverse = np.exp(-mode)
            share = relative * inverse
            share /= 1 + share
            slope = prior * (inverse - 1) + (shape * share - self.df).sum(axis=0)
            curvature = prior * inverse + (shape * share * (1 - share)).sum(axis=0)
            mode += np.clip(slope / curvature, -1.5, 1.5)
        return mode, np.minimum(1 / np.sqrt(curvature), 3.0)

    def given(self, likeness: float, factors: Floats) -> _Class:
        """Integrate s out, by Gauss-Hermite quadrature about its mode."""
        half = likeness / 2
        shape = half + self.df
        unit = np.exp(special.digamma(half)) * factors[:, None]
        relative = self.squares / unit
        mode, width = self._mode(half, relative)
        nodes = mode + width * NODES[:, None]
        inverse = np.exp(-nodes)
        density = -self.prior_df * (nodes + inverse) - self.df.sum(axis=0) * nodes
        density -= (shape[:, None] * np.log1p(relative[:, None] * inverse)).sum(axis=0)
        density += (np.log(NODE_WEIGHTS) + NODES**2 / 2)[:, None]
        top = density.max(axis=0)
        weights = np.exp(density - top)
        total = weights.sum(axis=0)
        constant = special.gammaln(shape) - special.gammaln(half) - self.df * np.log(unit)
        likelihood = top + np.log(total * width) + constant.sum(axis=0)
        return _Class(likelihood, nodes, weights / total, unit[:, :, None] / inverse)


def typical_factors(squares: Floats, df: Floats) -> Floats:
    """Return each component's typical variance, relative to the others'.

    `squares` and `df` are genes x components. Once divided by these factors, each component has
    its due share of a gene's residual sum of squares, on average.
    """
    some = (squares.sum(axis=1) > 0) & (df.sum(axis=1) > 0)
    due = (df[some] / df[some].sum(axis=1, keepdims=True)).sum(axis=0)
    factors = np.ones(len(due))
    for _ in range(30):
        scaled = squares[some] / factors
        shares = (scaled / scaled.sum(axis=1, keepdims=True)).sum(axis=0)
        factors *= (shares + 1) / (due + 1)
    return factors


def _log_likelihoods(classes: list[_Class]) -> Floats:
    """Return each gene's log likelihood in each class, as classes x genes."""
    return np.array([each.likelihood for each in classes])


def _memberships(log_likelihoods: Floats, proportions: Floats) -> Floats:
    """Return the posterior probability of each class, as classes x genes."""
    weighted = np.exp(log_likelihoods - log_likelihoods.max(axis=0)) * proportions[:, None]
    return weighted / weighted.sum(axis=0)


def _proportions(log_likelihoods: Floats, start: Floats) -> Floats:
    """Fit the classes' proportions by the EM algorithm."""
    relative = _memberships(log_likelihoods, np.ones(len(start)))
    proportions = start
    for _ in range(200):
        counts = proportions * (relative @ (1 / (proportions @ relative))) + PSEUDO_COUNT
        proportions = counts / counts.sum()
    return proportions


@dataclass(frozen=True)
class _Prior:
    """What is fitted to all genes. f is `factors` times the exponential of a class's `offsets`."""

    likeness: Floats
    proportions: Floats
    factors: Floats
    offsets: Floats
    df: float

    def classes(self, genes: _Genes) -> list[_Class]:
        genes = replace(genes, prior_df=self.df / 2)
        factors = self.factors * np.exp(self.offsets)
        return [genes.given(*own) for own in zip(self.likeness, factors, strict=True)]

    def improved(self, genes: _Genes) -> "_Prior":
        """One step of Fisher scoring. The offsets have a standard normal prior."""
        classes = self.classes(genes)
        log_likelihoods = _log_likelihoods(classes)
        proportions = _proportions(log_likelihoods, self.proportions)
        memberships = _memberships(log_likelihoods, proportions)
        score, information = np.zeros((2, *self.offsets.shape))
        prior = self.df / 2
        df_scores = np.zeros(memberships.shape[1])
        for place, (own, half) in enumerate(zip(classes, self.likeness / 2, strict=True)):
            squares = genes.squares[:, None]
            share = (squares / (squares + own.scales) * own.weights).sum(axis=1)
            score[place] = ((half + genes.df) * share - genes.df) @ memberships[place]
            information[place] = (half * genes.df / (half + genes.df + 1)) @ memberships[place]
            slopes = np.log(prior) + 1 - special.digamma(prior) - own.nodes - np.exp(-own.nodes)
            df_scores += prior * (slopes * own.weights).sum(axis=0) * memberships[place]
        step = np.clip(score.sum(axis=0) / (information.sum(axis=0) + 1), -1, 1)
        apart = np.clip((score - information * step - self.offsets) / (information + 1), -1, 1)
        df_step = np.clip(df_scores.sum() / (np.square(df_scores).sum() + 1), -0.5, 0.5)
        df = float(np.clip(self.df * np.exp(df_step), *PRIOR_DF_RANGE))
        factors = self.factors * np.exp(step)
        return _Prior(self.likeness, proportions, factors, self.offsets + apart, df)

    def first(self, n_classes: int) -> "_Prior":
        """Return the prior that has only the `n_classes` classes of the greatest likeness."""
        proportions = self.proportions[:n_classes]
        return replace(
            self,
            likeness=self.likeness[:n_classes],
            proportions=proportions / proportions.sum(),
            offsets=self.offsets[:n_classes],
        )

    def classes_needed(self, genes: _Genes) -> int:
        """Return how many classes the genes bear out, by the Bayesian information criterion."""
        n_components, n_genes = genes.df.shape
        parts = (genes.part(part) for part in chunks(n_genes, GENES_AT_ONCE))
        log_likelihoods = np.hstack([_log_likelihoods(self.classes(part)) for part in parts])
        # A class has a proportion, and an offset for each component.
        cost_of_class = (1 + n_components) * np.log(n_genes) / 2
        criteria = []
        for n_classes in range(1, len(self.likeness) + 1):
            kept = log_likelihoods[:n_classes]
            proportions = _proportions(kept, self.first(n_classes).proportions)
            fit = special.logsumexp(kept, b=proportions[:, None], axis=0).sum()
            criteria.append(fit - n_classes * cost_of_class)
        return int(np.argmax(criteria)) + 1


@dataclass(frozen=True)
class Variances:
    """The posterior of the log variances: classes x genes x components. NaN with no residuals."""

    mean: Floats
    # The SD of the part that a gene's components share, through s; and the variance of the rest.
    shared: Floats
    own: Floats
    # Classes x genes.
    memberships: Floats
    # Each component's typical variance, against the others'.
    factors: Floats
    prior: _Prior

    def typical(self, genes: Ints) -> Floats:
        """Classes x genes x components."""
        return np.exp(self.mean[:, genes])

    def of_sum(self, genes: Ints, weights: Floats) -> tuple[Floats, Floats]:
        """Classes x genes, twice: the scale and the df of the sum of weights * sigma2."""
        terms = weights * self.typical(genes)
        total = terms.sum(axis=-1)
        shares = ratio(terms, total[..., None])
        shared = self.shared[:, genes]
        own = self.own[:, genes]
        together = (shares * shared).sum(axis=-1)
        apart = (shares**2 * own).sum(axis=-1)
        # Log-sum-exp to second order. The third cumulant of a log variance is near own**2.
        shift = ((shares * (own + shared**2)).sum(axis=-1) - apart - together**2) / 2
        spread = together**2 + apart + apart**2 / 2
        spread += ((shares * own) ** 2 * (1.5 - 2 * shares)).sum(axis=-1)
        # The least certain term rules the far tail, which so is heavier than the variance implies.
        # A scaled inverse chi-square with the sum's third cumulant has this variance of its log.
        third = (together**2 + apart) ** 2 + 4 * (
            (shares * (shares * own) ** 2).sum(axis=-1) - apart**2
        )
        widened = np.maximum(np.sqrt(np.maximum(third, 0)), spread)
        half = inverse_trigamma(widened)
        # The sum keeps its mean.
        shift -= (widened - spread) / 2
        return total * np.exp(shift + special.digamma(half)) / half, 2 * half


@dataclass(frozen=True)
class PooledVariances:
    """limma's model: one moderated variance for each gene, and so one class."""

    variance: Floats
    df: Floats
    factors: Floats

    @property
    def memberships(self) -> Floats:
        """Every gene is in the one class."""
        return np.ones((1, len(self.df)))

    def typical(self, genes: Ints) -> Floats:
        """As in `Variances`."""
        return self.variance[None, genes, None] * self.factors

    def of_sum(self, genes: Ints, weights: Floats) -> tuple[Floats, Floats]:
        """As in `Variances`."""
        return (weights * self.typical(genes)).sum(axis=-1), self.df[None, genes]


def pooled_variances(squares: Floats, df: Floats, intensity: Floats | None) -> PooledVariances:
    """From genes x components: residual sums of squares, and their degrees of freedom."""
    total_df = df.sum(axis=1).round(6)
    variance, moderated_df, _ = squeeze(ratio(squares.sum(axis=1), total_df), total_df, intensity)
    return PooledVariances(variance, moderated_df, np.ones(df.shape[1]))


def _fitted_prior(
    squares: Floats, df: Floats, intensity: Floats | None, likeness: Floats
) -> tuple[_Prior, _Genes, Floats]:
    """Also the genes in units of their prior variance, and that variance."""
    enough = len(squares) >= FEWEST_GENES_FITTED
    likeness = likeness if enough else likeness[-1:]
    factors = typical_factors(squares, df) if enough else np.ones(df.shape[1])
    total_df = df.sum(axis=1)
    level, prior_df = fit_prior((squares / factors).sum(axis=1) / total_df, total_df, intensity)
    prior_df = float(np.clip(prior_df if enough else 0, *PRIOR_DF_RANGE))
    genes = _Genes((squares / level[:, None]).T / 2, df.T / 2, prior_df / 2)
    proportions = np.full(len(likeness), 1 / len(likeness))
    offsets = np.zeros((len(likeness), len(factors)))
    start = _Prior(likeness, proportions, factors, offsets, prior_df)
    some = genes.part(slice(None, None, 1 + len(squares) // MOST_GENES_FITTED))
    prior = start
    for _ in range(ROUNDS if enough else 0):
        prior = prior.improved(some)
    n_classes = prior.classes_needed(genes)
    if n_classes == len(likeness):
        return prior, genes, level
    if n_classes == 1:
        # This is limma's model, so it keeps limma's estimates.
        return start.first(1), genes, level
    return prior.first(n_classes).improved(some).improved(some), genes, level


def fit_variances(
    squares: Floats, df: Floats, intensity: Floats | None, likeness: Floats = LIKENESS
) -> Variances | PooledVariances:
    """From genes x components: residual sums of squares, and their degrees of freedom."""
    usable = np.flatnonzero(df.sum(axis=1) > 1e-6)
    if df.shape[1] == 1 or not squares[usable].any():
        return pooled_variances(squares, df, intensity)
    own_intensity = None if intensity is None else intensity[usable]
    prior, genes, level = _fitted_prior(squares[usable], df[usable], own_intensity, likeness)
    return _posterior(prior, genes, level, usable, df)


def variances_like(genes: Variances, squares: Floats, df: Floats, doubt: float) -> Variances:
    """Of other rows, such as sets' scores, whose components are as alike as those of the genes.

    No level s is borrowed. With probability `doubt`, a row is of any class, whatever the genes are.
    """
    usable = np.flatnonzero(squares.sum(axis=1) > 0)
    left_out = LIKENESS[genes.prior.likeness.min() > LIKENESS]
    known = np.pad(genes.prior.proportions, (0, len(left_out)))
    prior = replace(
        genes.prior,
        likeness=np.append(genes.prior.likeness, left_out),
        proportions=(1 - doubt) * known + doubt / len(known),
        offsets=np.pad(genes.prior.offsets, [(0, len(left_out)), (0, 0)]),
        df=VAGUE_DF,
    )
    level = (squares[usable] / prior.factors).sum(axis=1) / df[usable].sum(axis=1)
    rows = _Genes((squares[usable] / level[:, None]).T / 2, df[usable].T / 2, VAGUE_DF / 2)
    return _posterior(prior, rows, level, usable, df)


def _posterior(prior: _Prior, genes: _Genes, level: Floats, usable: Ints, df: Floats) -> Variances:
    """`genes` and their prior variance `level` are of the `usable` rows of `df`."""
    mean, shared, own = np.full((3, len(prior.likeness), *df.shape), np.nan)
    memberships = np.full((len(prior.likeness), len(df)), np.nan)
    for part in chunks(len(usable), GENES_AT_ONCE):
        some = genes.part(part)
        rows = usable[part]
        classes = prior.classes(some)
        memberships[:, rows] = _memberships(_log_likelihoods(classes), prior.proportions)
        for place, (each, half) in enumerate(zip(classes, prior.likeness / 2, strict=True)):
            logs = np.log(each.scales + some.squares[:, None])
            centre = (logs * each.weights).sum(axis=1)
            scatter = (np.square(logs - centre[:, None]) * each.weights).sum(axis=1)
            mean[place, rows] = (centre - special.digamma(half + some.df) + np.log(level[part])).T
            shared[place, rows] = np.sqrt(scatter).T
            own[place, rows] = trigamma(half + some.df).T
    factors = prior.factors * np.exp(prior.proportions @ prior.offsets)
    return Variances(mean, shared, own, memberships, factors, prior)
