"""The panel at the window's left."""

import math

from slimgui import imgui

from gpuca.base.errors import MISTAKES, explain
from gpuca.formats.pictures.palettes import NAMED as THEMES
from gpuca.rules.families import NAMED as RULES
from gpuca.viewer.model.meters import Meters
from gpuca.viewer.model.numerals import numeral
from gpuca.viewer.model.session import Session
from gpuca.viewer.model.tools import MAX_BRUSH, Tool, swatches_of
from gpuca.viewer.panel import style, transport, widgets
from gpuca.viewer.panel.shelf import Shelf
from gpuca.viewer.panel.thumbnails import Pictures
from gpuca.viewer.panel.widgets import em, packed
from gpuca.worlds.rule_files import GALLERY

TOOL_KEYS = {"D": Tool.DRAW, "E": Tool.ERASE, "V": Tool.SELECT, "H": Tool.PAN}
SWATCHES_ACROSS, SWATCH_ROWS = 4, 4


def heading(session: Session) -> None:
    world, document = session.world, session.document
    imgui.push_font(None, 1.3 * style.FONT_SIZE)
    widgets.text(widgets.shortened(document.name + " *" * document.unsaved, widgets.share(1)))
    imgui.pop_font()
    notes = world.notes
    if about := "\n".join(filter(None, (notes.name, notes.author, *notes.comments[:12]))):
        widgets.tip(about)
    size = f"{numeral(world.width, 7)} x {numeral(world.height, 7)}, {world.boundary}"
    widgets.pair(
        size + " edges" * (world.boundary in ("dead", "closed")),
        f"zoom {session.camera}",
        right_colour=style.FAINT,
    )


def paint_swatch(name: str, rgb: bytes, chosen: bool) -> None:
    """Over the last item."""
    (left, top), (right, bottom) = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    canvas, fill, rim = imgui.get_window_draw_list(), style.colour(int.from_bytes(rgb)), em(0.25)
    for layer, colour in enumerate((style.TEXT, style.PANEL, fill) if chosen else (fill,)):
        inset = layer * rim // 2
        corners = (left + inset, top + inset), (right - inset, bottom - inset)
        canvas.add_rect_filled(*corners, packed(colour), rim - layer)
    ink = style.WELL if 2 * fill[0] + 5 * fill[1] + fill[2] > 4 else style.TEXT
    name = widgets.shortened(name, right - left)
    width, height = imgui.calc_text_size(name)
    canvas.add_text(((left + right - width) // 2, (top + bottom - height) // 2), packed(ink), name)


def swatches(session: Session) -> None:
    listed, colours = swatches_of(session.world), session.world.colours(session.theme.palette)
    if len(listed) == 1:
        return
    rows, chosen = min(SWATCH_ROWS, -(-len(listed) // SWATCHES_ACROSS)), session.tools.swatch
    height, spacing = em(1.5), imgui.get_style().item_spacing[1]
    imgui.push_font(None, style.FONT_SIZE - 2)
    if imgui.begin_child("swatches", (0, rows * (height + spacing) - spacing)):
        width = max(1, widgets.share(min(SWATCHES_ACROSS, len(listed))))
        for index, swatch in enumerate(listed):
            if index % SWATCHES_ACROSS:
                imgui.same_line()
            if imgui.invisible_button(str(index), (width, height)):
                session.tools.dip(swatch.state)
            if imgui.is_item_visible():
                paint_swatch(swatch.name, colours[swatch.state].tobytes(), swatch == chosen)
    imgui.end_child()
    imgui.pop_font()


def editing(session: Session) -> None:
    tools, timeline = session.tools, session.timeline
    in_hand = [key for key, tool in TOOL_KEYS.items() if tool is tools.tool and tools.stamp is None]
    widgets.key_buttons(session, {key: tool.value for key, tool in TOOL_KEYS.items()}, in_hand)
    if tools.stamp is not None or tools.tool is Tool.SELECT or tools.selection:
        off = ["Ctrl+C", "Delete"] * (not tools.selection)
        off += [">", "X", "Y"] * (not tools.selection and tools.stamp is None)
        labels = {"Ctrl+C": "Copy", "Delete": "Delete", ">": "Turn", "X": "Flip x", "Y": "Flip y"}
        widgets.key_buttons(session, labels, off=off)
    else:
        label = f"{'eraser' if tools.tool is Tool.ERASE else tools.swatch.name}, size {tools.size}"
        if (wanted := widgets.slider("brush", label, math.log(tools.size, MAX_BRUSH))) is not None:
            tools.resize(round(MAX_BRUSH**wanted))
        widgets.tip("Brush size: [ and ]")
    swatches(session)
    off = ["Ctrl+Z"] * (not timeline.can_undo) + ["Ctrl+Y"] * (not timeline.can_redo)
    labels = {"Ctrl+Z": "Undo", "Ctrl+Y": "Redo", "Ctrl+V": "Paste", "C": "Clear"}
    widgets.key_buttons(session, labels, off=off)


def looks(session: Session) -> None:
    half = widgets.share(2)
    session.theme.palette = (
        widgets.choice("theme", session.theme.name, list(THEMES), half, " theme")
        or session.theme.palette
    )
    widgets.tip("T: next theme")
    imgui.same_line()
    widgets.key_buttons(session, {"G": "Grid", "F": "Fit"}, ["G"] * session.theme.grid)


def engine(session: Session) -> None:
    world, device = session.world, session.world.device
    renderer, path = device.renderer.split(" (")[0], f"{world.path} path"
    if not all(world.dynamics.grid.open):
        widgets.pair(renderer, path, right_colour=style.FAINT)
    else:
        chosen = "by auto" if world.seat.engine == "auto" else "as asked"
        name = "HashLife" if world.engine == "hashlife" else "GPU"
        widgets.pair(renderer, f"{name}, {chosen}")
    widgets.tip(f"{device.renderer}\nOpenGL {device.driver}\n{path}")


class RuleBox:
    def __init__(self) -> None:
        self._text = self._rule = self._error = ""
        self._meters: Meters | None = None
        """Tells one opened world from the next, without keeping it alive."""

    def show(self, session: Session) -> None:
        if session.world.rule != self._rule or session.meters is not self._meters:
            self._text = self._rule = session.world.rule
            self._error, self._meters = "", session.meters
        imgui.align_text_to_frame_padding()
        widgets.text("Rule", style.FAINT)
        imgui.same_line(spacing=em(0.6))
        if session.wants_rule:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-imgui.get_frame_height_with_spacing())
        flags = imgui.InputTextFlags.ENTER_RETURNS_TRUE | imgui.InputTextFlags.AUTO_SELECT_ALL
        entered, self._text = imgui.input_text("##rule", self._text, flags)
        if not imgui.is_item_active():
            widgets.tip("Ctrl+L: type a rule or its name, and press Enter")
        imgui.same_line()
        if named := widgets.choice("rules", "", [*RULES, *GALLERY], 0):
            entered, self._text = True, named
        if entered:
            try:
                session.set_rule(self._text)
                self._rule = ""
            except MISTAKES as error:
                self._error = explain(error)
        if self._error and self._text != self._rule:
            widgets.wrapped(self._error, style.ERROR)


class Panel:
    def __init__(self, pictures: Pictures) -> None:
        self._shelf, self._rule_box = Shelf(pictures), RuleBox()

    def show(self, session: Session, width: int, covered: bool) -> None:
        """The window clears the panel's background, which is quicker than blending it."""
        imgui.set_next_window_pos((0, 0))
        imgui.set_next_window_size((width, imgui.get_io().display_size[1]))
        flags = imgui.WindowFlags.NO_BACKGROUND | imgui.WindowFlags.NO_BRING_TO_FRONT_ON_FOCUS
        imgui.begin("panel", flags=widgets.FIXED | flags)
        imgui.begin_disabled(covered)
        heading(session)
        imgui.dummy((0, 0))
        transport.controls(session)
        transport.time_bar(session)
        transport.figures(session)
        widgets.gap()
        editing(session)
        widgets.gap()
        if session.world.dynamics.rule.takes_patterns:
            self._rule_box.show(session)
        looks(session)
        widgets.gap()
        footer = imgui.get_frame_height_with_spacing() + em(1.8)
        self._shelf.show(session, max(em(8), imgui.get_content_region_avail()[1] - footer))
        record = "Stop" if session.recording else "Record"
        labels = {"Ctrl+O": "Open", "Ctrl+S": "Save", "F12": "Shot", "Ctrl+R": record, "F1": "Help"}
        widgets.key_buttons(session, labels, ["Ctrl+R"] * bool(session.recording))
        engine(session)
        imgui.end_disabled()
        imgui.end()
