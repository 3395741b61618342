"""Runs each peer beside us on the same work, checks the answers, and prints the table of ratios."""

import subprocess
import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.parallel import Share
from eigenarray.io.affymetrix.arrays import read_cel_files
from eigenarray.stats.models.cox import FollowUp, fit_each_gene
from eigenarray.stats.nulls.group_statistics import welch_t
from eigenarray.stats.nulls.maxt import MaxT
from eigenarray.stats.nulls.relabelling import Relabellings
from helpers import ROOT, SHARED, dataset, run
from measuring import CLASSES, GOLUB, Row, in_r, timed
from peers_learning import learning_rows
from peers_models import model_rows


def maxt(values: Floats, labels: Ints, most: int, threads: int = 1) -> Floats:
    """Westfall and Young's adjusted p-values for Welch's t."""
    test = MaxT(values, welch_t, Relabellings(labels, n_permutations=most, seed=1))
    return test.p_values(test.count(Share(threads=threads))).maxt


def maxt_rows() -> Iterator[Row]:
    """maxT against multtest, and two threads against one."""
    path = SHARED / "reference/apoai_normalized.tsv.gz"
    apoai = pd.read_csv(path, sep="\t", index_col=0).to_numpy()
    genotypes = np.repeat([0, 1], 8)
    peer, theirs = in_r("maxt_all", apoai, genotypes)
    own, ours = timed(lambda: maxt(apoai, genotypes, 12_870))
    yield Row("maxT, ApoAI, all 12,870", "mt.maxT", peer, own, 100, np.allclose(ours, theirs))
    peer, theirs = in_r("maxt_sampled")
    own, ours = timed(lambda: maxt(GOLUB, CLASSES, 10_000))
    # Four standard errors of the difference between two estimates from 10,000 draws.
    yield Row("maxT, golub, 10,000", "mt.maxT", peer, own, 80, np.allclose(ours, theirs, atol=0.03))
    peer, theirs = timed(lambda: maxt(GOLUB, CLASSES, 100_000))
    own, ours = timed(lambda: maxt(GOLUB, CLASSES, 100_000, threads=2))
    yield Row(
        "maxT, golub, 100,000, two threads",
        "one thread",
        peer,
        own,
        1.5,
        np.array_equal(ours, theirs),
    )


def sam_rows() -> Iterator[Row]:
    """SAM against samr."""
    data = dataset(GOLUB, group=CLASSES)
    design = {"group": "group"}
    peer, theirs = in_r("sam")
    own, found = timed(lambda: run("sam", data, design, permutations=1000))
    d = found.tables["genes"].loc[data.genes.index, "d"]
    yield Row(
        "SAM, golub, 1000, with the delta table", "samr", peer, own, 15, np.allclose(d, theirs)
    )


def rma_rows() -> Iterator[Row]:
    """RMA against affy. Both read the gzipped arrays and the probe table."""
    arrays = SHARED / "formats/affy/chimp"
    chip = SHARED / "formats/affy/HG-U95Av2_probe_tab.gz"
    peer, theirs = in_r("rma", files=[arrays, chip])
    own, found = timed(lambda: read_cel_files(arrays, chip))
    difference = np.abs(found.values.ravel(order="F") - theirs).max()
    work = f"RMA, six brain arrays, with reading; largest difference {difference:.1g}"
    yield Row(work, "affy", peer, own, 2, difference <= 0.01)


def survival_rows() -> Iterator[Row]:
    """Cox's model of each gene against a loop of coxph. Only we check proportional hazards too."""
    generator = np.random.default_rng(1)
    values = generator.normal(size=(2000, 79))
    values[generator.random(values.shape) < 0.02] = np.nan
    ages = generator.integers(40, 80, 79)
    months = generator.geometric(ages / 1500)
    events = generator.random(79) < 0.6
    centres = np.arange(79) % 2
    peer, theirs = in_r("coxph", values, np.column_stack([months, events, ages, centres]))
    follow_up = FollowUp(1.0 * months, events, centres)
    own, fits = timed(lambda: fit_each_gene(values, 1.0 * ages[:, None], follow_up))
    ours = np.column_stack(list(fits.hazard_ratios().values())).ravel()
    work = "Cox, 2000 genes by 79, with ties, strata, a covariate and gaps"
    yield Row(work, "coxph", peer, own, 20, np.allclose(ours, theirs, rtol=1e-6))


def peak_megabytes(relabellings: int) -> float:
    """The peak memory of maxT, in a process of its own."""
    code = (
        f"import peers; peers.maxt(peers.GOLUB, peers.CLASSES, {relabellings}, 2);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return (
        int(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "benchmarks")) / 1024
    )


def main() -> int:
    """Print the table. Fails if an answer disagrees, or a target is missed."""
    print("| Work | Peer | Peer, s | eigenarray, s | Ratio | Required | Answers agree |")
    print("|---|---|---|---|---|---|---|")
    failures = 0
    for rows in (maxt_rows, sam_rows, model_rows, learning_rows, rma_rows, survival_rows):
        for row in rows():
            ratio = row.peer_seconds / row.seconds
            failures += ratio < row.needed or not row.agrees
            cells = f"{row.peer_seconds:.3g} | {row.seconds:.3g} | {ratio:.3g}x | {row.needed:g}x"
            print(
                f"| {row.work} | {row.peer} | {cells} | {'yes' if row.agrees else 'NO'} |",
                flush=True,
            )
    few, many = peak_megabytes(10_000), peak_megabytes(1_000_000)
    print(
        f"\nPeak memory of maxT on golub: {few:.0f} MB for 10,000 relabellings, {many:.0f} MB "
        "for 1,000,000."
    )
    return int(failures > 0 or many > 500)


if __name__ == "__main__":
    sys.exit(main())
