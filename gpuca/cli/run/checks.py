"""Finds the mistakes in a run's options that can be found before there is a world."""

import os
from argparse import Namespace

from gpuca.base.arguments import short
from gpuca.base.files import check_writable, ending
from gpuca.cli.messages import note
from gpuca.cli.run.journal import snapshots_of
from gpuca.cluster.launchers import check_own_names
from gpuca.cluster.team import Team
from gpuca.formats.pictures.look import Look
from gpuca.formats.pictures.png import frame_name, is_numbered
from gpuca.worlds import recording, saving
from gpuca.worlds.stability import LONGEST_PERIOD

MANY_STOPS, MOST_STOPS = 10**9, 10**15
"""A run may be meant to go on until it is stopped, so only more than the most are refused."""


def look_of(arguments: Namespace) -> Look:
    return Look(arguments.scale, arguments.fit, arguments.region, arguments.palette)


def options_used(arguments: Namespace) -> set[str]:
    paths = filter(None, [*arguments.output, arguments.spacetime])
    used = {option for path in paths for option in saving.options_for(path)}
    return used | {"region"} if arguments.piped else used


def is_sampled(arguments: Namespace) -> bool:
    recorded = any(map(recording.is_recording, arguments.output))
    return bool(arguments.stats or arguments.spacetime or recorded)


def too_many_stops(arguments: Namespace, most: int) -> str:
    """What to say if the run has more than that many samples or checkpoints to write."""
    for option, every, what in (
        ("--every", is_sampled(arguments) and arguments.every, "rows or frames"),
        ("--checkpoint-every", arguments.checkpoint_every, "checkpoints"),
    ):
        if every and not arguments.until_stable and arguments.steps // every > most:
            return (
                f"{option} {short(every)} makes {short(arguments.steps // every)} {what}: "
                f"for about a thousand, give {option} 2^{arguments.steps.bit_length() - 11}"
            )
    return ""


def check_outputs(arguments: Namespace, team: Team) -> None:
    endings = saving.ENDINGS + recording.ENDINGS
    for path in arguments.output:
        if not saving.can_save(path) and not recording.is_recording(path):
            raise ValueError(f"{path}: an output must end in one of {', '.join(endings)}")
    if arguments.stats is not None and ending(arguments.stats) != ".csv":
        raise ValueError(f"{arguments.stats}: the statistics must end in .csv")
    if (arguments.resume or arguments.checkpoint_every) and not snapshots_of(arguments):
        raise ValueError("--checkpoint-every and --resume need a snapshot: add -o state.npz")
    if arguments.spacetime is not None and ending(arguments.spacetime) != ".png":
        raise ValueError(f"{arguments.spacetime}: a space-time picture must end in .png")
    if arguments.spacetime and arguments.resume:
        raise ValueError("--spacetime draws a run from its start, so it cannot go with --resume")
    if arguments.piped and arguments.json:
        raise ValueError("-o - and --json both need standard output: write the pattern to a file")
    if arguments.region and "region" not in options_used(arguments):
        raise ValueError(
            "--region needs a picture, a recording, a pattern or an array to write: "
            "snapshots, statistics and the checksum are of the whole world"
        )
    if complaint := too_many_stops(arguments, MOST_STOPS):
        raise ValueError(complaint)
    paths = list(filter(None, [*arguments.output, arguments.stats, arguments.spacetime]))
    seen = set()
    if not arguments.mpi:
        check_own_names(paths)
    for path in paths:
        with team.together():
            check_writable(frame_name(path, 0) if is_numbered(path) else path, team.leads)
        if os.path.realpath(path) in seen:
            raise ValueError(f"{path} is named twice")
        seen.add(os.path.realpath(path))


def note_odd_options(arguments: Namespace, has_periods: bool) -> None:
    """They change no result, so the run goes on."""
    outputs = arguments.output
    used = options_used(arguments)
    needs = {
        option: "a picture or a recording"
        for option in look_of(arguments).given()
        if option not in used
    }
    if arguments.every != 1 and not is_sampled(arguments):
        needs["every"] = "a recording or --stats"
    plays = any(ending(path) in recording.ENDINGS for path in outputs)
    if arguments.fps != recording.DEFAULT_FPS and not plays:
        needs["fps"] = "a GIF or a video"
    if arguments.longest_period != LONGEST_PERIOD and not (arguments.until_stable and has_periods):
        needs["longest-period"] = "--until-stable on a Life rule"
    for option, need in needs.items():
        note(f"--{option} has no effect without {need}")
    if complaint := too_many_stops(arguments, MANY_STOPS):
        note(complaint)
