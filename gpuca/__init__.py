"""Life, falling sand and your own cellular automata on the GPU."""

from gpuca import reference
from gpuca.analysis.identity import Identity
from gpuca.analysis.soups.census import SoupCensus, census
from gpuca.base.errors import (
    DeviceError,
    FileFormatError,
    GpucaError,
    MissingExtraError,
    TooLargeError,
    TraceError,
)
from gpuca.base.geometry import Region
from gpuca.gl.device import Device
from gpuca.gl.discovery import devices, find_device
from gpuca.rules.sand.materials import Materials
from gpuca.rules.sources import Drain, Source
from gpuca.tracing.convolution import convolve
from gpuca.worlds.batch import Batch
from gpuca.worlds.life import Life
from gpuca.worlds.loading import load, load_batch
from gpuca.worlds.own_rules import NumpyRule, rule
from gpuca.worlds.sand import Sand
from gpuca.worlds.world import Blank, World

__version__ = "0.2.0"

__all__ = [
    "Batch",
    "Blank",
    "Device",
    "DeviceError",
    "Drain",
    "FileFormatError",
    "GpucaError",
    "Identity",
    "Life",
    "Materials",
    "MissingExtraError",
    "NumpyRule",
    "Region",
    "Sand",
    "SoupCensus",
    "Source",
    "TooLargeError",
    "TraceError",
    "World",
    "census",
    "convolve",
    "devices",
    "find_device",
    "load",
    "load_batch",
    "reference",
    "rule",
]
