"""Options that several commands share."""

import re
from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from gpuca import World, load
from gpuca.engines.starting import ENGINES
from gpuca.formats.pictures.palettes import NAMED
from gpuca.gl.device import PATHS
from gpuca.rules.grids import BOUNDARIES

WORLD_OPTIONS = ("size", "seed", "rule", "boundary", "density", "materials", "plain")
SOURCE_HELP = (
    "a scene or a pattern from `gpuca list`, an apgcode, a pattern file (- for standard input), "
    "a .toml scene, .png, .npz or .npy"
)


class Once(Action):
    """For a file or a check, which a second would otherwise drop."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, option_string: Any = None
    ) -> None:
        if getattr(namespace, self.dest) is not None:
            raise ArgumentError(self, "it can be given only once")
        setattr(namespace, self.dest, values)


def size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d+)\s*[xX\N{MULTIPLICATION SIGN}]\s*(\d+)\s*", text)
    if not match:
        raise ArgumentTypeError(f"{text!r} is not a size such as 320x200")
    return int(match[1]), int(match[2])


def number_in(text: str) -> int | None:
    """In digits, or as in 2^30, 2**30 and 1.5e9."""
    if re.fullmatch(r"\d{1,999}(_\d{1,9}){0,99}", text):
        return int(text)
    if power := re.fullmatch(r"(\d{1,4}) *(?:\^|\*\*) *(\d{1,3})", text):
        return int(int(power[1]) ** int(power[2]))
    if re.fullmatch(r"\d{1,99}(\.\d{1,99})?[eE]\+?\d{1,3}", text):
        return int(number) if (number := Fraction(text)).denominator == 1 else None
    return None


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if (number := number_in(text.strip())) is None or number < least:
            raise ArgumentTypeError(
                f"{text!r} is not a whole number of at least {least}, such as 500, 2^30 or 1e9"
            )
        return number

    return whole_number


def add_device_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("device")
    group.add_argument(
        "--device",
        metavar="INDEX|NAME|hardware",
        help="as `gpuca info` lists them (default: hardware if there is any)",
    )
    group.add_argument("--path", choices=PATHS, help="default: compute if the driver has it")


def add_imposed_engine(parser: ArgumentParser) -> None:
    """For the commands whose results would mean nothing if the world moved between engines."""
    parser.add_argument(
        "--engine", type=str.lower, choices=ENGINES[1:], default="gpu", help="default: gpu"
    )


def add_world_options(parser: ArgumentParser, palette: bool = True) -> None:
    group = parser.add_argument_group("world")
    group.add_argument(
        "--size",
        type=size,
        metavar="WxH",
        help="of a scene (most are 320x200), or a fixed grid for a pattern",
    )
    group.add_argument("--seed", type=at_least(0), metavar="S", help="up to 2^64 - 1 (default: 0)")
    group.add_argument(
        "--rule",
        metavar="R",
        help="as Golly writes it, a name, FILE.rule, or FILE.py[:NAME][,PARAMETER=VALUE]...",
    )
    group.add_argument(
        "--boundary",
        type=str.lower,
        choices=BOUNDARIES,
        help="default: dead, or infinite for a pattern",
    )
    group.add_argument(
        "--plain",
        action="store_true",
        default=None,
        help="take History, Super or Investigator off the rule, and keep the live cells",
    )
    group.add_argument(
        "--engine",
        type=str.lower,
        choices=ENGINES,
        default="auto",
        help="for the unbounded plane (default: whichever is measured to be faster)",
    )
    group.add_argument("--density", type=float, metavar="D", help="of a soup (default: 0.5)")
    group.add_argument("--materials", metavar="TABLE", help="classic, elements or a .toml file")
    if palette:
        group.add_argument(
            "--palette",
            metavar="P",
            help=f"{', '.join(NAMED)}, a file, or colours as in navy,ffcc00",
        )


def world_options(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in WORLD_OPTIONS}


def load_source(arguments: Namespace) -> World:
    where = {name: getattr(arguments, name) for name in ("device", "path", "engine")}
    return load(arguments.source, **world_options(arguments), **where)
