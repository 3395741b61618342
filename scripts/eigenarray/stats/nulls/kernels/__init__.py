"""The loops that are written in lanes. They load Numba, so import them where they are called."""
