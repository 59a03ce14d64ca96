"""Whole numbers of any size, as the panel writes them."""

from decimal import Decimal

MOST_DIGITS = 15


def numeral(number: int, most_digits: int = MOST_DIGITS) -> str:
    """1,234,567, or 1.27e30."""
    if abs(number) < 10**most_digits:
        return f"{number:,}"
    return f"{Decimal(number):.2e}".replace("+", "")


def with_ending(number: int) -> str:
    """A long one gets its last digits too, which tell it from its neighbours."""
    if (words := numeral(number)) == f"{number:,}":
        return words
    return f"{words} \N{HORIZONTAL ELLIPSIS}{abs(number) % 10_000:04}"


def as_power(number: int) -> str:
    """2^20, for a large power of two."""
    is_large_power = number >> 16 and number.bit_count() == 1
    return f"2^{number.bit_length() - 1}" if is_large_power else numeral(number)
