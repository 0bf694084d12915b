"""Draws the charts with Pillow.

A picture brings its own pale ground, so Discord's theme cannot hide it. It is narrow with large type,
because a phone shrinks it to about 300 pixels. Lines are named at their ends, and differ in marker as well as colour.
"""

import io
from collections.abc import Sequence
from importlib.resources import files
from itertools import pairwise
from math import ceil, dist

from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]

_WIDTH, _MARGIN, _TYPE = 900, 32, 36
_PAPER, _INK, _GRID, _EMPTY = "#fbfbf8", "#1b2430", "#d3d8de", "#e4e8ec"
# The darker colours of Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#007a5a", "#a8507f")
_SHARED = "#5b6675"
# Sides and rotation: circle, square, triangle, diamond.
_MARKERS = ((24, 0), (4, 0), (3, 0), (4, 45))
_ROW = 42
_FONT = (files("bot.ui") / "fonts" / "DejaVuSans.ttf").read_bytes()


def _font() -> ImageFont.FreeTypeFont:
    """Returns a new font object, since charts are drawn on several threads."""
    return ImageFont.truetype(io.BytesIO(_FONT), _TYPE)


class _Canvas:
    def __init__(self, height: int, title: str) -> None:
        self.image = Image.new("RGB", (_WIDTH, height), _PAPER)
        self.pen = ImageDraw.Draw(self.image)
        self.font = _font()
        self.text((_MARGIN, 48), title, "lm", room=_WIDTH - 2 * _MARGIN, bold=True)

    def text(self, at: Point, text: str, anchor: str, *, room: float = _WIDTH, bold: bool = False) -> None:
        # Shortened in the middle, because the ends are what tell two long names apart.
        shown, keep = text, len(text) // 2
        while keep > 1 and self.font.getlength(shown) > room:
            keep -= 1
            shown = f"{text[:keep]}…{text[-keep:]}"
        self.pen.text(at, shown, _INK, self.font, anchor, stroke_width=0.6 if bold else 0)

    def dashed(self, start: Point, end: Point, dash: tuple[int, int], colour: str, width: int) -> None:
        length = dist(start, end)

        def along(distance: float) -> Point:
            share = min(distance / length, 1)
            return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share

        for distance in range(0, ceil(length), sum(dash)):
            self.pen.line([along(distance), along(distance + dash[0])], colour, width)

    def marker(self, number: int, at: Point) -> None:
        sides, rotation = _MARKERS[number]
        self.pen.regular_polygon((at, 11 if sides > 4 else 15), sides, rotation, _COLOURS[number])

    def png(self) -> bytes:
        encoded = io.BytesIO()
        self.image.save(encoded, "PNG", compress_level=3)
        return encoded.getvalue()


def _label_rows(names: Sequence[str], room: float) -> list[str]:
    """Wraps the label of a group of names into rows that fit in `room`."""
    font, rows = _font(), list[str]()
    first, *others = names
    parts = [first, f"and {others[0] if len(others) == 1 else f'{len(others)} more'}"] if others else [first]
    for part in parts:
        for number, word in enumerate(part.split()):
            if number and font.getlength(f"{rows[-1]} {word}") <= room:
                rows[-1] += f" {word}"
            else:
                rows.append(word)
    return rows


def _spread_labels(wanted: Sequence[float], heights: Sequence[int], floor: float) -> list[float]:
    """Moves the tops of labels, given from the highest down, until none overlaps or falls below `floor`."""
    tops: list[float] = []
    for number, top in enumerate(wanted):
        tops.append(max(top, tops[-1] + heights[number - 1]) if tops else top)
    for number in reversed(range(len(tops))):
        tops[number] = floor = min(tops[number], floor - heights[number])
    return tops


def step_chart(title: str, lines: Sequence[tuple[Sequence[str], Sequence[int]]], step: int, now: int) -> bytes:
    """Draws the chance of up to four groups of weapons as a staircase, with a tread for each `step` swings."""
    left, right, top = 136, 560, 150
    room = _WIDTH - right - 58
    labels = [_label_rows(names, room) for names, _ in lines]
    heights = [_ROW * len(label) + 8 for label in labels]
    bottom = max(560, top + sum(heights) - 2 * _ROW)
    canvas = _Canvas(bottom + 130, title)
    curves = [percents for _, percents in lines]
    treads = len(curves[0])
    ceiling = max(20, ceil(max(map(max, curves)) / 10) * 10)

    def x(steps: float) -> float:
        return left + (right - left) * steps / treads

    def y(percent: float) -> float:
        return bottom - (bottom - top) * percent / ceiling

    for percent in range(0, ceiling + 1, 10 if ceiling <= 50 else 20):
        canvas.pen.line([(left, y(percent)), (right, y(percent))], _GRID, 2)
        canvas.text((left - 16, y(percent)), f"{percent}%", "rm")
    for tread in range(0, treads, ceil(treads / (5 if treads * step < 1000 else 4))):
        canvas.pen.line([(x(tread), bottom), (x(tread), bottom + 14)], _INK, 2)
        canvas.text((x(tread), bottom + 44), str(tread * step), "mm")
    canvas.text(((left + right) / 2, bottom + 94), "successful swings", "mm")
    canvas.dashed((x(now / step), top - 22), (x(now / step), bottom), (10, 8), _INK, 3)
    canvas.text((x(now / step), top - 44), "now", "mm")

    # Where weapons have the same chance they share one grey line, and each takes its own colour where they part.
    for number, curve in enumerate(curves):
        for tread, (before, percent) in enumerate(pairwise([curve[0], *curve])):
            shared = sum(other[tread] == percent for other in curves) > 1
            corners = [(x(tread), y(before)), (x(tread), y(percent)), (x(tread + 1), y(percent))]
            canvas.pen.line(corners, _SHARED if shared else _COLOURS[number], 7, "curve")

    order = sorted(range(len(lines)), key=lambda number: [-percent for percent in reversed(curves[number])])
    wanted = [y(curves[number][-1]) - _ROW / 2 for number in order]
    tops = _spread_labels(wanted, [heights[number] for number in order], bottom + _ROW)
    for number, label_top in zip(order, tops, strict=True):
        middle = label_top + _ROW / 2
        canvas.pen.line([(right, y(curves[number][-1])), (right + 30, middle)], _COLOURS[number], 4)
        canvas.marker(number, (right + 30, middle))
        for row, name in enumerate(labels[number]):
            canvas.text((right + 52, middle + _ROW * row), name, "lm", room=room)
    return canvas.png()


def line_chart(title: str, points: Sequence[tuple[str, int]], axis: str, goal: int) -> bytes:
    """Draws evenly spaced points, each with its label and its percentage. A dashed line marks the `goal`."""
    left, right, top, bottom = 136, _WIDTH - _MARGIN, 160, 500
    canvas = _Canvas(bottom + (130 if axis else 84), title)

    def y(percent: float) -> float:
        return bottom - (bottom - top) * percent / 100

    for percent in range(0, 101, 20):
        canvas.pen.line([(left, y(percent)), (right, y(percent))], _GRID, 2)
        canvas.text((left - 16, y(percent)), f"{percent}%", "rm")
    canvas.dashed((left, y(goal)), (right, y(goal)), (10, 8), _SHARED, 3)
    column = (right - left) / len(points)
    places = [(left + column * (number + 0.5), y(percent)) for number, (_, percent) in enumerate(points)]
    canvas.pen.line(places, _COLOURS[0], 7, "curve")
    for (across, height), (label, percent) in zip(places, points, strict=True):
        canvas.marker(0, (across, height))
        canvas.text((across, top - 44), f"{percent}%", "mm", bold=True)
        canvas.pen.line([(across, bottom), (across, bottom + 14)], _INK, 2)
        canvas.text((across, bottom + 44), label, "mm")
    canvas.text(((left + right) / 2, bottom + 94), axis, "mm", room=right - left)
    return canvas.png()


def bar_chart(title: str, bars: Sequence[tuple[str, float, str]], steps: int) -> bytes:
    """Draws a bar for each name, given the share of it that is filled and a caption."""
    canvas = _Canvas(110 + 104 * len(bars), title)
    span = _WIDTH - 2 * _MARGIN
    for number, (name, share, caption) in enumerate(bars):
        row = 124 + 104 * number
        canvas.text((_MARGIN, row), name, "lm", room=span - canvas.font.getlength(caption) - 24)
        canvas.text((_WIDTH - _MARGIN, row), caption, "rm")
        canvas.pen.rectangle((_MARGIN, row + 28, _MARGIN + span, row + 60), _EMPTY)
        if share:
            canvas.pen.rectangle((_MARGIN, row + 28, _MARGIN + span * share, row + 60), _COLOURS[0])
        for step in range(1, steps):
            edge = _MARGIN + span * step / steps
            canvas.pen.line([(edge, row + 28), (edge, row + 60)], _PAPER, 5)
    return canvas.png()
