"""The options after `--`, which go to Snakemake."""

import os
import re
from itertools import pairwise
from pathlib import Path

# These ask Snakemake a question, so its own output is the answer and no report is made.
QUESTIONS = re.compile(
    r"-n|--(dry-?run|dag|rulegraph|filegraph|list.*|(detailed-)?summary|lint|help|unlock|report(=.*)?)"
)


def is_question(extra: list[str]) -> bool:
    """Whether these options of Snakemake's make it run no job."""
    return any(map(QUESTIONS.fullmatch, extra))


def has_own_settings(extra: list[str]) -> bool:
    """Whether the user tells Snakemake anything, by its options or by a profile."""
    return bool(extra) or "SNAKEMAKE_PROFILE" in os.environ


def with_absolute_profiles(extra: list[str]) -> list[str]:
    """The user names a profile from where they stand, but Snakemake runs in the output folder."""
    words = [
        part
        for word in extra
        for part in (word.split("=", 1) if word.startswith("--profile=") else [word])
    ]
    return [
        str(Path(word).absolute()) if before == "--profile" and Path(word).exists() else word
        for before, word in pairwise(["", *words])
    ]
