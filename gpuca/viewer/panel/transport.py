"""The top of the panel: play controls, the timeline and the figures."""

from collections.abc import Sequence

import numpy as np
from slimgui import imgui

from gpuca.viewer.model.meters import Meters
from gpuca.viewer.model.numerals import numeral, with_ending
from gpuca.viewer.model.pacing import MAX, SLIDER_LEAPS, SPEEDS
from gpuca.viewer.model.session import Session
from gpuca.viewer.panel import style, widgets
from gpuca.viewer.panel.widgets import Shape, em, packed


def bar(left: float, right: float) -> Shape:
    return (left, -1), (right, -1), (right, 1), (left, 1)


def arrow(base: float, tip: float) -> Shape:
    return ((base, -1), (tip, 0), (base, 1))[:: 1 if tip > base else -1]


def brief(number: float) -> str:
    if number >= 0.9995e15:
        return numeral(int(number), 0)
    for size, suffix in (1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k"):
        if number >= 0.9995 * size:
            return f"{number / size:.3g}{suffix}"
    return f"{number:.0f}"


def controls(session: Session) -> None:
    pacing, timeline = session.pacing, session.timeline
    icons: dict[str, str | list[Shape]] = {
        "Home": [bar(-1.5, -1.2), arrow(0.2, -1.2), arrow(1.5, 0.1)],
        "B": [arrow(0.3, -1.1), bar(0.6, 1)],
        "Space": [bar(-0.8, -0.2), bar(0.2, 0.8)] if pacing.running else [arrow(-0.7, 1)],
        "N": [bar(-1, -0.6), arrow(-0.3, 1.1)],
        "M": "max",
    }
    lit = ["Space"] + ["M"] * (pacing.speed == MAX)
    widgets.key_buttons(session, icons, lit, ["Home", "B"] * (not timeline.has_room))

    speeds = SLIDER_LEAPS if pacing.leaps else SPEEDS
    notch, last = sum(speed.rate < pacing.speed.rate for speed in speeds), len(speeds) - 1
    if (wanted := widgets.slider("speed", str(pacing.speed), notch / last)) is not None:
        pacing.speed = speeds[round(wanted * last)]
    widgets.tip("Speed: + and -")


def time_bar(session: Session) -> None:
    timeline = session.timeline
    first, span = timeline.start.generation, timeline.end - timeline.start.generation
    (x, y), width, knob = imgui.get_cursor_screen_pos(), max(em(2), widgets.share(1)), em(0.42)
    imgui.invisible_button("timeline", (width, em(1.2)))
    left, length, y = x + knob, width - 2 * knob, y + em(0.6)
    if imgui.is_item_active():
        wanted = first + round(span * min(max((imgui.get_io().mouse_pos[0] - left) / length, 0), 1))
        if wanted != timeline.target.generation or session.pacing.running:
            with session.reporting():
                session.playback.seek(wanted)
    else:
        widgets.tip(
            f"Drag to rewind, from generation {numeral(first)} to {numeral(timeline.end)}.\n"
            f"The history holds {timeline.used / 2**20:,.1f} of {timeline.budget >> 20:,} MiB."
        )
    at = left + (length * ((timeline.target.generation - first) / span) if span else 0)
    canvas, half = imgui.get_window_draw_list(), em(0.15)
    canvas.add_rect_filled((left, y - half), (left + length, y + half), packed(style.HOVERED))
    canvas.add_rect_filled((left, y - half), (at, y + half), packed(style.CHOSEN))
    canvas.add_circle_filled((at, y), knob, packed(style.ACCENT))


def shares_of(numbers: Sequence[int]) -> list[float]:
    """Of the way from the least to the most. They may be too large for floats themselves."""
    least, span = min(numbers), max(numbers) - min(numbers)
    return [(number - least) / span if span else 0.5 for number in numbers]


def plot(meters: Meters) -> None:
    (x, y), width, height = imgui.get_cursor_screen_pos(), widgets.share(1), em(3.2)
    canvas, inset = imgui.get_window_draw_list(), em(0.3)
    imgui.dummy((width, height))
    canvas.add_rect_filled((x, y), (x + width, y + height), packed(style.WELL), inset)
    if len(meters.plot) < 2:
        return
    generations, populations = zip(*meters.plot, strict=True)
    shares = np.column_stack([shares_of(generations), shares_of(populations)])
    size = np.array([width - 2 * inset, 2 * inset - height])
    line = (shares * size + (x + inset, y + height - inset)).astype(np.float32)
    canvas.add_polyline(
        line, packed(style.ACCENT), imgui.DrawFlags.NONE, 1.5 * em() / style.FONT_SIZE
    )
    widgets.tip(
        f"Population: {numeral(min(populations))} to {numeral(max(populations))},\n"
        f"over generations {numeral(generations[0])} to {numeral(generations[-1])}"
    )


def figures(session: Session) -> None:
    world, meters = session.world, session.meters
    time = "Generation" if session.timeline.settled else "Replaying"
    for name, number in (time, world.generation), ("Population", meters.population):
        widgets.pair(name, with_ending(number))
        if with_ending(number) != f"{number:,}":
            widgets.tip(f"{number:,}".replace(",", " "))
    plot(meters)
    frames, steps = meters.rates
    if session.pacing.running:
        if world.engine == "hashlife":  # it skips most cells, so their number says nothing
            rate = f"{brief(steps)} steps/s"
        else:
            rate = f"{brief(steps * world.extent.area)} updates/s"
        widgets.pair(rate, f"{frames:.0f} frames/s", right_colour=style.FAINT)
        widgets.tip(f"{numeral(round(steps))} generations a second")
    else:
        state = "jumping" if session.playback.is_behind else str(session.pacing)
        widgets.text(state.capitalize(), style.FAINT)
