import numpy as np
import pytest

import gpuca
from gpuca.rules.randomness import Purpose, hash64, keys, own_fractions, random_words

pytestmark = pytest.mark.quick

SEED_PAIRS = [(0, 1), (1, 2), (5, 5 + 2**32), (2**63, 0), (2**64 - 2, 2**64 - 1)]


def strongest_correlation(a, b):
    """Over every cyclic shift, in standard deviations of independent coins."""
    spectra = [np.fft.fft2(2.0 * coins - 1) for coins in (a, b)]
    return abs(np.fft.ifft2(spectra[0] * spectra[1].conj())).max() / a.size**0.5


def test_the_host_hash_is_splitmix64():
    assert hash64(0)[0] == 0xE220A8397B1DCDAF


@pytest.mark.parametrize("seeds", SEED_PAIRS)
def test_soups_of_nearby_seeds_are_not_shifted_or_permuted_copies(seeds):
    a, b = (gpuca.load("life", (512, 256), seed).to_numpy() for seed in seeds)
    assert strongest_correlation(a, b) < 5.5
    words = [np.packbits(cells).view(np.uint32) for cells in (a, b)]
    assert len(np.intersect1d(*words)) <= 1


@pytest.mark.parametrize("seeds", SEED_PAIRS)
def test_block_coins_of_nearby_seeds_are_independent_over_rows_and_time(seeds):
    a, b = (
        np.array([random_words(k, 0, np.arange(256)) >> 31 for k in keys(s, Purpose.STEP, 0, 256)])
        for s in seeds
    )
    assert strongest_correlation(a, b) < 5.5
    assert abs(a.mean() - 0.5) < 0.01


def test_a_soup_does_not_resemble_itself_shifted():
    coins = 2.0 * gpuca.load("life", (512, 512)).to_numpy() - 1
    overlaps = np.fft.ifft2(abs(np.fft.fft2(coins)) ** 2).real.ravel()
    assert abs(overlaps[1:]).max() / 512 < 7


def many_fractions():
    """(runs, 32)."""
    key = keys(1, Purpose.STEP, 0, 1)[0]
    return own_fractions(key, 0, np.arange(1024), np.arange(512)[:, None]).reshape(-1, 32)


def test_no_two_coins_of_a_run_go_together():
    coins = 2 * np.unpackbits(many_fractions().view(np.uint8), axis=1).astype(np.float32) - 1
    together = np.triu(coins.T @ coins, 1) / len(coins) ** 0.5
    assert abs(together).max() < 5.5


def test_each_cell_of_a_run_has_even_odds_of_every_byte():
    for numbers in many_fractions().view(np.uint8).T:
        counts = np.bincount(numbers, minlength=256)
        assert abs(((counts - counts.mean()) ** 2).sum() / counts.mean() - 255) < 5 * 510**0.5
