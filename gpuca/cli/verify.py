"""Check this driver, or HashLife, against the numpy reference."""

from argparse import ArgumentParser, Namespace

from gpuca import find_device
from gpuca.cli.options import add_imposed_engine
from gpuca.cli.statuses import Exit


def add_arguments(parser: ArgumentParser) -> None:
    add_imposed_engine(parser)


def execute(arguments: Namespace) -> Exit:
    from gpuca.verification.faults import verify, verify_hashlife

    device = find_device(arguments.device)
    paths = (device.choose_path(arguments.path),) if arguments.path else device.paths
    print(f"{device.renderer}, OpenGL {device.driver}, {arguments.engine} engine")
    faults, on_gpu = [], arguments.engine == "gpu"
    for verdict in verify(device, paths) if on_gpu else verify_hashlife(device, paths[0]):
        outcome = f"FAILED at {verdict.fault}" if verdict.fault else "ok"
        print(f"  {verdict.path:9} {verdict.case:30} {outcome}", flush=True)
        faults.append(verdict.fault is not None)
    print(f"{len(faults) - sum(faults)} of {len(faults)} checks agree with the reference")
    return Exit.MISMATCH if any(faults) else Exit.OK
