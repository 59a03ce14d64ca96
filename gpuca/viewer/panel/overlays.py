"""What lies over the world: the selection, the pointer's outline, and notices."""

from slimgui import imgui

from gpuca import Region
from gpuca.viewer.model.edits import within
from gpuca.viewer.model.numerals import numeral, with_ending
from gpuca.viewer.model.session import Session
from gpuca.viewer.model.tools import Tool, centred_on
from gpuca.viewer.panel import style, widgets
from gpuca.viewer.panel.style import Colour
from gpuca.viewer.panel.thumbnails import Pictures
from gpuca.viewer.panel.widgets import em, packed

OUTLINE = style.colour(0x5CB8FF)
STAMP_TINT = style.colour(0xFFFFFF, 0.65)


def outline(session: Session, cells: Region, fill: float = 0) -> None:
    x, y, width, height = session.camera.canvas
    if box := session.camera.pixels_of(cells).overlap(
        Region(x - 9, y - 9, width + 18, height + 18)
    ):
        canvas, corners = imgui.get_background_draw_list(), (box[:2], (box.right, box.bottom))
        canvas.add_rect_filled(*corners, packed((*OUTLINE[:3], fill)))
        canvas.add_rect(*corners, packed(OUTLINE), thickness=em() / style.FONT_SIZE)


def marks(session: Session, pictures: Pictures, pointing: bool) -> None:
    """`pointing` is whether the pointer is over the world, and not over the interface."""
    camera, tools, canvas = session.camera, session.tools, imgui.get_background_draw_list()
    canvas.push_clip_rect(camera.canvas[:2], (camera.canvas.right, camera.canvas.bottom))
    if tools.selection:
        outline(session, tools.selection, 0.15)
    if pointing and session.mouse.pointer:
        cell = camera.cell_at(session.mouse.pointer)
        spot = Region(*cell, 1, 1)
        if tools.stamp is not None:
            cells = centred_on(cell, tools.stamp)
            picture = pictures.stamp(tools.stamp, session.world.colours(session.theme.palette))
            box = camera.pixels_of(cells)
            canvas.add_image(picture, box[:2], (box.right, box.bottom), col=packed(STAMP_TINT))
            outline(session, cells)
        elif tools.tool in (Tool.DRAW, Tool.ERASE) and tools.size > 1:
            x, y, side, _ = camera.pixels_of(spot)
            radius = float(tools.size * camera.zoom / 2)
            canvas.add_circle((x + side / 2, y + side / 2), radius, packed(OUTLINE), 48)
        elif tools.tool is not Tool.PAN and within(session.world, spot):
            outline(session, spot)
        if session.panel_shown and within(session.world, spot):
            words = "({})".format(", ".join(with_ending(place).replace(",", "") for place in cell))
            if chosen := tools.selection:
                words = f"{numeral(chosen.width)} x {numeral(chosen.height)} selected     {words}"
            badge(words, style.FAINT, camera.canvas, (1, 1))
    canvas.pop_clip_rect()


def badge(words: str, colour: Colour, room: Region, pivot: tuple[float, float]) -> None:
    """Text on a plate, that share of the way across and down the room."""
    words, pad, wrap = (
        widgets.printable(words),
        em(0.6),
        max(em(8), min(em(44), room.width - em(4))),
    )
    width, height = imgui.calc_text_size(words, wrap_width=wrap)
    x = room.x + 2 * pad + int(pivot[0] * (room.width - width - 4 * pad))
    y = room.y + 2 * pad + int(pivot[1] * (room.height - height - 4 * pad))
    canvas, plate = imgui.get_background_draw_list(), packed((*style.PANEL[:3], 0.92))
    canvas.add_rect_filled(
        (x - pad, y - 0.7 * pad), (x + width + pad, y + height + 0.7 * pad), plate, em(0.4)
    )
    canvas.add_text(imgui.get_font(), imgui.get_font_size(), (x, y), packed(colour), words, wrap)


def notices(session: Session) -> None:
    room = session.camera.canvas
    if notice := session.notice:
        badge(notice.text, style.ERROR if notice.is_error else style.TEXT, room, (0.5, 0))
    if waiting := session.playback.waiting_for:
        badge(waiting, style.TEXT, room, (0.5, 1))
    if session.recording:
        badge(f"Recording: {session.recording.frames:,} frames", style.ERROR, room, (0, 1))
