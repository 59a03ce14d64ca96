"""Worlds of Life and its kin."""

from gpuca.worlds.world import World


class Life(World):
    """A world under a rule of any of the Life community's families.

    Those have no randomness: `seed` only records where a soup came from.
    """
