"""How a study file says which genes make a signature."""

from eigenarray.core.settings import Settings, Where


class SignatureContrast(Settings):
    """Two sets of samples."""

    high: Where
    """The samples in which the genes are high."""
    low: Where = {}
    """The samples in which they are low. Default: all others."""
