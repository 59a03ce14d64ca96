"""gpuca's own errors. A bad argument is a plain `ValueError`."""


class GpucaError(Exception):
    """The base of gpuca's own errors."""


class DeviceError(GpucaError):
    """There is no driver, or the device or path that was asked for cannot be used."""


class TooLargeError(GpucaError, ValueError):
    """A world or a picture is past a limit of gpuca or of the device."""


class FileFormatError(GpucaError, ValueError):
    """A file is damaged, or is not what its name says."""


class MissingExtraError(GpucaError):
    """A feature needs an optional package."""
