"""Run a world with no window, and write pictures, recordings, snapshots and statistics."""

import json
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import cache, partial
from typing import Any

from gpuca import World, load
from gpuca.cli.messages import say
from gpuca.cli.options import SOURCE_HELP, Once, add_world_options, at_least, size, world_options
from gpuca.cli.run.checks import check_outputs
from gpuca.cli.run.journal import Journal, command_of, find_checkpoint, snapshots_of, source_digest
from gpuca.cli.run.piping import AddOutput
from gpuca.cli.run.runner import Runner
from gpuca.cli.statuses import Exit
from gpuca.cluster.mpi import whole_job
from gpuca.cluster.team import ALONE
from gpuca.gl.discovery import Seat, seat_in
from gpuca.worlds.recording import DEFAULT_FPS
from gpuca.worlds.stability import LONGEST_PERIOD
from gpuca.worlds.vastness import checksum_if_any

QUICK_LEAVES, COMPACT_CELLS = 1 << 18, 1 << 34
ENDINGS = {
    "steps": "",
    "stable": ", stable",
    "limit": ", not stable at the limit",
    "interrupted": ", interrupted",
}


def region(text: str) -> tuple[int, ...]:
    match = re.fullmatch(r"(-?\d+),(-?\d+),(\d+)[,x](\d+)", text.replace(" ", "").lower())
    if not match:
        raise ArgumentTypeError(f"{text!r} is not X,Y,W,H, such as 100,50,64,48")
    return tuple(map(int, match.groups()))


def checksum(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{16}", text.strip().lower()):
        raise ArgumentTypeError(f"{text!r} is not a checksum of 16 hex digits")
    return text.strip().lower()


def add_arguments(parser: ArgumentParser) -> None:
    positive = at_least(1)
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE_HELP)
    add(
        "--steps",
        type=at_least(0),
        required=True,
        metavar="N",
        help="how many more to take, as 500, 2^30 or 1e9",
    )
    add_world_options(parser)

    add = parser.add_argument_group("outputs").add_argument
    kinds = (
        ".rle, .mc, .cells, .lif, .png, .npy, .npz, .gif, .mp4, .webm, "
        "frames as in frame-%%04d.png, or - for RLE on standard output; repeatable"
    )
    add("-o", "--output", action=AddOutput, default=[], metavar="FILE", help=kinds)
    parser.set_defaults(piped=False)
    add(
        "--stats", action=Once, metavar="FILE.csv", help="population, state counts and bounding box"
    )
    diagram = "a world of one row, with time going down"
    add("--spacetime", action=Once, metavar="FILE.png", help=diagram)
    add("--every", type=positive, default=1, metavar="N", help="steps a frame or row (default: 1)")
    add("--fps", type=float, default=DEFAULT_FPS, help=f"default: {DEFAULT_FPS}")
    add("--scale", type=positive, default=1, metavar="K", help="pixels a cell (default: 1)")
    add("--fit", type=size, metavar="WxH", help="fit pictures in this, shaded by density")
    add("--region", type=region, metavar="X,Y,W,H", help="show or write only these cells")
    add("--json", action="store_true", help="print the result as one JSON object")

    add = parser.add_argument_group("long runs and checks").add_argument
    add("--checkpoint-every", type=positive, metavar="N", help="keep the .npz output current")
    add("--resume", action="store_true", help="go on from that checkpoint, if there is one")
    add("--mpi", action="store_true", help="share the world among the ranks that mpiexec starts")
    add("--until-stable", action="store_true", help="stop when Life repeats or sand is at rest")
    longest = f"that --until-stable finds (default: {LONGEST_PERIOD})"
    add("--longest-period", type=positive, default=LONGEST_PERIOD, metavar="N", help=longest)
    expect = "exit with 1 unless it ends with this"
    add("--expect", action=Once, type=checksum, metavar="CHECKSUM", help=expect)


def execute(arguments: Namespace) -> int:
    seat = seat_in(whole_job(), arguments.device) if arguments.mpi else None
    team = seat.team if seat else ALONE
    check_outputs(arguments, team)
    runner = Runner(*starting_point(arguments, seat), arguments)
    runner.run()
    result = result_of(runner, arguments)
    report = json.dumps(result) if arguments.json else summary(result)
    if team.leads and arguments.piped:
        say(report, sys.stderr)
    elif team.leads and runner.stop.exit:
        say(report, sys.stdout)
    elif team.leads:
        print(report)

    if runner.stop.exit is not None and not runner.complete:
        return runner.stop.exit
    if result["stopped"] == "limit":
        return Exit.NOT_STABLE
    if arguments.expect not in (None, result["checksum"]):
        found = result["checksum"] or "out of reach for so many cells"
        message = f"gpuca: the checksum is {found}, not {arguments.expect}"
        team.fail(message, Exit.MISMATCH)
        return Exit.MISMATCH
    return Exit.OK


def starting_point(arguments: Namespace, seat: Seat | None) -> tuple[World, Journal]:
    """The source, or the checkpoint that a run of it has left."""
    where = {"device": seat or arguments.device, "path": arguments.path, "engine": arguments.engine}
    source = cache(partial(load, arguments.source, **world_options(arguments), **where))
    identity = source_digest(arguments, source) if snapshots_of(arguments) else ""
    # All look, and so meet any mistake together, but only rank 0's files count.
    if checkpoint := (seat.team if seat else ALONE).gather(find_checkpoint(arguments, identity))[0]:
        source.cache_clear()  # there may be no room for both
        return load(checkpoint[0], **where), checkpoint[1]
    nothing_yet: dict[str, Any] = {"source": identity, "statistics": (0, ""), "recordings": []}
    return source(), Journal(command_of(arguments), source().generation, **nothing_yet)


def result_of(runner: Runner, arguments: Namespace) -> dict[str, Any]:
    world = runner.world
    if not runner.complete:
        stopped = "interrupted"
    elif arguments.until_stable:
        stopped = "stable" if runner.stable else "limit"
    else:
        stopped = "steps"
    is_compact = world.extent.area <= COMPACT_CELLS
    wanted = runner.complete and (arguments.json or arguments.expect or is_compact)
    return {
        "generation": world.generation,
        "population": world.population,
        "checksum": checksum_if_any(world) if wanted or is_quick(world) else None,
        "width": world.width,
        "height": world.height,
        "origin": world.origin,
        "background": world.background,
        "seed": world.seed,
        "rule": world.rule,
        "boundary": world.boundary,
        "stopped": stopped,
        "period": runner.journal.period if runner.stable else None,
        "engine": world.engine,
        "renderer": world.device.renderer,
        "driver": world.device.driver,
        "path": world.path,
        "ranks": world.team.size,
        "seconds": round(runner.seconds, 6),
    }


def is_quick(world: World) -> bool:
    """Whether its checksum is worth the wait to someone who has not asked for it."""
    return world.engine != "hashlife" or world.tree().uses.sum() <= QUICK_LEAVES


def summary(result: dict[str, Any]) -> str:
    ending = ENDINGS[result["stopped"]] + (" with period {period}" if result["period"] else "")
    where = "HashLife" if result["engine"] == "hashlife" else "{path} path on {renderer}"
    summed = "checksum {checksum}" if result["checksum"] else "no checksum"
    return (
        "generation {generation}" + ending + ": population {population}, " + summed + " "
        "({width}x{height}, {seconds:.2f} s, " + where + ")"
    ).format(**result)
