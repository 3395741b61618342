"""Times each reader, step and method at ten times the genes, and at ten times the samples.

Usage: growth.py [NAME...]. The work goes through the Python interface, on one thread. It fails if
a time grows by more than the algorithm explains.
"""

import gzip
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import eigenarray
from sample_files import agilent, agilent_spots, htseq_folder, star, write
from simulation import MODULE, noise

GENES = 2000
SAMPLES = 30
# A larger matrix fits the processor's caches less well, and sorting it takes a logarithm more.
ALLOWANCE = 2
# Shorter times are mostly noise.
LEAST_SECONDS = 0.02


@dataclass(frozen=True)
class Study:
    """Simulated data with a column for every kind of design, in memory and as files."""

    genes: int
    samples: int
    folder: Path

    @cached_property
    def sheet(self) -> pd.DataFrame:
        """Two groups in three batches, with ages, hours and follow-up."""
        rng = np.random.default_rng(1)
        place = np.arange(self.samples)
        columns = {
            "sample": [f"s{number}" for number in place],
            "group": np.array(["control", "case"])[place % 2],
            "batch": np.array(["a", "b", "c"])[place % 3],
            "age": rng.integers(30, 80, self.samples),
            "hours": place * 48 / self.samples,
            "months": rng.exponential(30, self.samples).round(1) + 1,
            "status": np.where(place % 5 < 3, "dead", "alive"),
        }
        return pd.DataFrame(columns)

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """Log2 values in correlated modules, of which every tenth differs between the groups."""
        rng = np.random.default_rng(0)
        values = noise(rng, self.genes, self.samples)
        values[np.arange(self.genes) // MODULE % 10 == 0] += np.arange(self.samples) % 2
        values = values * rng.uniform(0.3, 1, (self.genes, 1)) + rng.normal(8, 1.5, (self.genes, 1))
        ids = pd.Index([f"g{number}" for number in range(self.genes)], name="gene")
        return pd.DataFrame(values.round(4), ids, self.sheet["sample"].tolist())

    @property
    def counts(self) -> pd.DataFrame:
        """The same, as reads."""
        return np.exp2(self.matrix).round().astype(int)

    @property
    def gapped(self) -> pd.DataFrame:
        """With 5% of the values missing."""
        return self.matrix.mask(np.random.default_rng(2).random(self.matrix.shape) < 0.05)

    def read(self, matrix: pd.DataFrame, scale: str = "log2") -> Any:
        """With each gene's module, and a symbol that two rows share."""
        annotated = matrix.assign(
            module=[f"m{number // MODULE}" for number in range(self.genes)],
            symbol=[f"GENE{number // 2}" for number in range(self.genes)],
        )
        return eigenarray.read(annotated, samples=self.sheet, scale=scale)

    @cached_property
    def prepared(self) -> Any:
        """What the methods start from."""
        return eigenarray.prepare(self.read(self.matrix), [])


Work = Callable[[], Any]


@dataclass(frozen=True)
class Stage:
    """`set_up` is not timed. The algorithm's cost goes with these powers of genes and samples."""

    name: str
    set_up: Callable[[Study], Work]
    powers: tuple[int, int] = (1, 1)


def _write_gct(study: Study, file: Path) -> None:
    table = study.matrix.rename_axis("Name").copy()
    table.insert(0, "Description", "na")
    file.write_text(f"#1.2\n{study.genes}\t{study.samples}\n" + table.to_csv(sep="\t"))


def _write_series(study: Study, file: Path) -> None:
    names = "\t".join(study.matrix)
    head = f"!Series_title\tA\n!Sample_geo_accession\t{names}\n!series_matrix_table_begin\n"
    table = study.matrix.rename_axis("ID_REF").to_csv(sep="\t")
    file.write_bytes(gzip.compress(f"{head}{table}!series_matrix_table_end\n".encode(), 1))


def _write_star(study: Study, folder: Path) -> None:
    for name, column in study.counts.items():
        write(folder / f"{name}.ReadsPerGene.out.tab", star(column, 0.5))


def _write_agilent(study: Study, folder: Path) -> None:
    for name, column in study.counts.items():
        write(folder / f"{name}.txt", agilent(agilent_spots(column.index.tolist(), column)))


WRITERS: dict[str, Callable[[Study, Path], Any]] = {
    "plain.tsv": lambda study, file: study.matrix.to_csv(file, sep="\t"),
    "gaps.csv": lambda study, file: study.gapped.to_csv(file, na_rep="NA"),
    "commas.csv": lambda study, file: study.matrix.to_csv(file, sep=";", decimal=","),
    "transposed.csv": lambda study, file: study.matrix.T.rename_axis("sample").to_csv(file),
    "book.xlsx": lambda study, file: study.matrix.to_excel(file),
    "matrix.gct": _write_gct,
    "series_matrix.txt.gz": _write_series,
    "htseq": lambda study, folder: htseq_folder(folder, study.counts),
    "star": _write_star,
    "agilent": _write_agilent,
}


def reading(name: str, study: Study) -> Work:
    """The file of this name in `WRITERS`, with its sheet."""
    WRITERS[name](study, study.folder / name)
    return partial(eigenarray.read, study.folder / name, samples=study.sheet)


def step(name: str, powers: tuple[int, int] = (1, 1), **settings: Any) -> Stage:
    """On values with gaps, or on counts if it is for those."""

    def set_up(study: Study) -> Work:
        for_counts = name in ("filter_counts", "log_cpm")
        data = study.read(study.counts, "counts") if for_counts else study.read(study.gapped)
        return partial(eigenarray.prepare, data, [{"step": name} | settings])

    return Stage(name, set_up, powers)


def method(name: str, powers: tuple[int, int] = (1, 1), **settings: Any) -> Stage:
    """With its default settings. A name's further words only tell stages apart."""

    def set_up(study: Study) -> Work:
        return partial(eigenarray.analyse, study.prepared, name.split()[0], **settings)

    return Stage(name, set_up, powers)


def saving(name: str) -> Stage:
    """A default method's tables and figures."""

    def set_up(study: Study) -> Work:
        result = eigenarray.analyse(study.prepared, name, group="group")
        return partial(result.save, study.folder / name)

    return Stage(f"save {name}", set_up)


def checking_classes(study: Study) -> Work:
    """Those of the samples' tree."""
    tree = eigenarray.analyse(study.prepared, "cluster")
    return partial(eigenarray.analyse, study.prepared, "class_check", classes_from=tree)


def predicting(study: Study) -> Work:
    """The study's own samples, from its stored classifier."""
    trained = eigenarray.analyse(study.prepared, "classify", group="group", permutations=0)
    trained.save(study.folder / "trained")
    model = study.folder / "trained/model.json"
    return partial(eigenarray.predict, model, study.matrix, scale="log2")


def stages() -> Iterator[Stage]:
    """Where a power is 2, the algorithm looks at all pairs."""
    group = {"group": "group"}
    survival = {"survival": {"time": "months", "event": "status"}}
    yield from (Stage(name, partial(reading, name)) for name in WRITERS)
    yield Stage("data frame", lambda study: partial(study.read, study.matrix))
    yield step("align_arrays")
    yield step("quantile")
    yield step("impute_knn", (2, 1))
    yield step("filter_counts", min_samples=10)
    yield step("log_cpm")
    yield step("collapse")
    yield step("remove_block", column="batch")
    yield method("qc", (1, 2), **group)
    yield method("cluster", (2, 2))
    yield method("som")
    yield method("svd", (1, 2))
    yield method("test", **group)
    yield method("test with covariates", **group, block="batch", covariates=["age"])
    yield method("test of survival", **survival)
    yield method("sam", **group)
    yield method("gene_sets", **group, column="module")
    yield method("tnom", **group)
    yield method("neighbourhood", **group)
    yield method("cluster_test", (2, 1), **group)
    yield method("classify", (1, 2), **group, permutations=99)
    yield method("splits", (1, 2), **group)
    yield method("selection_bias", (1, 2), **group)
    yield method("decision_tree", **group)
    yield Stage("predict", predicting)
    yield method("survival", **group, **survival)
    yield method("risk_score", **survival)
    yield method("added_value", **survival, covariates=["age"])
    yield method("harvest", (2, 1), **survival)
    yield method("consensus", (1, 2))
    yield Stage("class_check", checking_classes, (1, 2))
    yield method("discovery", (1, 2))
    yield method("projection", (1, 2), **group)
    yield method("seriation", (2, 2))
    yield method("bicluster")
    yield method("network")
    yield method("correlation", (2, 1), second_rows={"module": "m0"})
    yield method("periodicity", time="hours")
    yield method("modes", (1, 2), time="hours")
    yield from map(saving, ("qc", "cluster", "som", "svd", "test", "classify"))


def seconds_of(work: Work) -> float:
    """Of the processor, so that other programs matter little."""
    start = time.process_time()
    work()
    return time.process_time() - start


def main(chosen: list[str]) -> int:
    """Print the table, and fail if any stage grows too fast."""
    print(f"| Stage | {GENES} x {SAMPLES}, s | 10x genes | Allowed | 10x samples | Allowed |")
    print("|---|---|---|---|---|---|")
    too_steep = []
    with tempfile.TemporaryDirectory() as name:
        sizes = [(GENES, SAMPLES), (10 * GENES, SAMPLES), (GENES, 10 * SAMPLES)]
        small, *larger = (Study(*size, Path(tempfile.mkdtemp(dir=name))) for size in sizes)
        for stage in stages():
            if chosen and stage.name not in chosen:
                continue
            work = stage.set_up(small)
            # The first run imports and compiles.
            base = max(min(seconds_of(work), seconds_of(work)), LEAST_SECONDS)
            cells = [stage.name, f"{base:.2f}"]
            for study, power in zip(larger, stage.powers, strict=True):
                growth = seconds_of(stage.set_up(study)) / base
                allowed = ALLOWANCE * 10**power
                cells += [f"{growth:.1f}x", f"{allowed}x"]
                if growth > allowed:
                    too_steep.append(stage.name)
            print(f"| {' | '.join(cells)} |", flush=True)
    for name in dict.fromkeys(too_steep):
        print(f"Grows faster than its algorithm: {name}", file=sys.stderr)
    return int(bool(too_steep))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
