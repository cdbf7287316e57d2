"""Draws on the photos what was counted for whom.

Each back gets its owner's letter and a running number, so that neither the owner nor the count rests on colour.
"""

import math
import string
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, zip_longest
from statistics import fmean, median

import cv2
from PIL import Image, ImageDraw

from blitzcam.game.doubts import Doubt, Point
from blitzcam.game.rounds import PlayerScore
from blitzcam.game.words import counted
from blitzcam.vision.annotate.marks import (
    ALARM,
    BLACK,
    WHITE,
    Badge,
    Line,
    Rgb,
    Spot,
    draw_badge,
    draw_outline,
    draw_ring,
    legend,
    stacked,
)
from blitzcam.vision.io.picture import Picture
from blitzcam.vision.table import Card, Outline, Table

PANEL_LONG_SIDE_PX = 1600
"""Enough to read a numeral in a whole table."""
LEGEND_TEXT_PX = 30
"""Legible when a panel fills a phone's screen."""
SCORES_TEXT_PX = 38
"""Larger, since the scores are read first."""
NARROWEST_LEGEND_PX = 900
"""Some fifty letters a line, under even a tall photo."""
BADGE_TEXT_CARD_WIDTHS = 0.24
"""A badge then fits on the strip that shows in a row."""
BADGE_TEXT_RANGE_PX = (13, 40)
"""From just legible to where a badge would hide a large card's design."""
QUESTION_TEXT_HEIGHTS = 1.7
"""From a card's badge to its question's, so that they don't touch."""
PILE_REACH_CARD_WIDTHS = 0.8
"""A face whose middle is nearer than this to a pile's lies under it."""

_GREY: Rgb = (205, 205, 205)
_INKS: dict[str, Rgb] = {
    "red": (205, 30, 40),
    "blue": (20, 100, 220),
    "green": (0, 125, 60),
    "yellow": (255, 215, 0),
    "orange": (255, 140, 0),
    "navy": (15, 30, 100),
    "pink": (255, 165, 200),
    "purple": (115, 45, 165),
}
_SPARE_INKS: tuple[Rgb, ...] = ((0, 210, 220), (110, 65, 25), (170, 235, 60), (60, 60, 60), (0, 110, 120), WHITE)
_NOBODY = Badge("?", WHITE)


@dataclass(frozen=True)
class Panel:
    """A photo with its reading."""

    picture: Picture
    table: Table
    role: str | None = None
    """`backs`, `piles` or `blitz` in a round, where only the cards that the photo is for are marked."""


def draw_tables(panels: Sequence[Panel]) -> Image.Image:
    """Photos that were read one by one, each above its own totals and warnings."""
    decks = dict.fromkeys(card.deck for panel in panels for card in panel.table.cards if card.deck)
    badges = _deck_badges({deck: deck for deck in decks})
    images = []
    for panel in panels:
        table = panel.table
        photo = _marked_photo(panel, badges, list(enumerate(table.warnings, 1)), Counter())
        lines = [Line(f"{table.photo}: {_verdict(table.warnings)}")]
        if table.piles:
            lines.append(Line(_pile_total(table), Badge("piles", BLACK, square=True)))
        for deck, count in table.backs.items():
            lines.append(Line(f"{deck}: {counted(count, 'back')}", badges.get(deck, _NOBODY)))
        images.append(_above_legend(photo, lines + _warning_lines(table.warnings)))
    return _grid(images, _columns(len(images)))


def draw_round(panels: Sequence[Panel], scores: Sequence[PlayerScore], warnings: Sequence[Doubt]) -> Image.Image:
    """A round's photos, and its scores after them. `photo_index` in a warning is an index into `panels`."""
    badges = _deck_badges({score.deck: score.name for score in scores if score.deck})
    # Numbers run on from one photo of backs to the next, so that a player's last is their count.
    centre: Counter[str] = Counter()
    images = []
    for index, panel in enumerate(panels):
        doubts = [(number, doubt) for number, doubt in enumerate(warnings, 1) if doubt.photo_index == index]
        photo = _marked_photo(panel, badges, doubts, centre if panel.role == "backs" else Counter())
        images.append(_above_legend(photo, [Line(_caption(panel))]))
    lines = [Line(f"This round: {_verdict(warnings)}")]
    lines += [Line(_score_text(score), badges.get(score.deck or "", _NOBODY)) for score in scores]
    lines += _warning_lines(warnings)
    if len(images) % _columns(len(images)):
        return _grid([*images, legend(lines, PANEL_LONG_SIDE_PX, SCORES_TEXT_PX)], _columns(len(images)))
    return _above_legend(_grid(images, _columns(len(images))), lines, SCORES_TEXT_PX)


def draw_outlines(pictures: Sequence[Picture], outlines: Sequence[Sequence[Outline]]) -> Image.Image:
    """Teaching photos, each with its backs outlined and numbered."""
    images = []
    for picture, own in zip(pictures, outlines, strict=True):
        scale = PANEL_LONG_SIDE_PX / max(picture.size)
        image = _scaled(picture, scale)
        pen = ImageDraw.Draw(image)
        for number, outline in enumerate(own, 1):
            corners = [(x * scale, y * scale) for x, y in outline]
            draw_outline(pen, corners, ALARM, LEGEND_TEXT_PX // 5)
            draw_badge(pen, _middle(corners), Badge(str(number), WHITE), LEGEND_TEXT_PX)
        images.append(_above_legend(image, [Line(f"{picture.name}: {counted(len(own), 'back')}")]))
    return _grid(images, _columns(len(images)))


def _deck_badges(owners: Mapping[str, str]) -> dict[str, Badge]:
    """By deck: its owner's initial and its own ink, unless an earlier deck has taken them."""
    badges: dict[str, Badge] = {}
    spare_inks = cycle(_SPARE_INKS)
    for deck, owner in owners.items():
        # I and O would be read as part of the number after them.
        letters = [letter for letter in owner.upper() + string.ascii_uppercase if letter in "ABCDEFGHJKLMNPQRSTUVWXYZ"]
        letter = next((free for free in letters if all(free != badge.text for badge in badges.values())), "#")
        ink = _INKS.get(deck.split("-")[0])
        if ink is None or any(ink == badge.fill for badge in badges.values()):
            ink = next(spare_inks)
        badges[deck] = Badge(letter, ink)
    return badges


def _marked_photo(
    panel: Panel, badges: Mapping[str, Badge], doubts: Sequence[tuple[int, Doubt]], counts: Counter[str]
) -> Image.Image:
    table = panel.table
    scale = PANEL_LONG_SIDE_PX / max(table.size)
    image = _scaled(panel.picture, scale)
    pen = ImageDraw.Draw(image)
    text_px = _badge_text_px(table.cards, scale)
    stroke_px = max(3, text_px // 5)

    def spot(point: Spot) -> Spot:
        return point[0] * scale, point[1] * scale

    def in_view(x: float, y: float) -> Spot:
        return min(max(x, text_px), image.width - text_px), min(max(y, text_px), image.height - text_px)

    for pile in table.piles:
        draw_outline(pen, [spot(corner) for corner in table.cards[pile.card].corners], WHITE, stroke_px)
    questions: dict[Point, list[str]] = {}
    for number, doubt in doubts:
        cards = [(table.cards[index].at, table.cards[index].corners) for index in doubt.cards]
        for point, outline in (*cards, *zip_longest(doubt.places, doubt.outlines)):
            questions.setdefault(point, []).append(str(number))
            if outline:
                draw_outline(pen, [spot(corner) for corner in outline], ALARM, stroke_px)
            else:
                draw_ring(pen, in_view(*spot(point)), QUESTION_TEXT_HEIGHTS * text_px, stroke_px)
    for at, badge in _card_badges(panel, badges, counts):
        draw_badge(pen, in_view(*spot(at)), badge, text_px)
    for point, numbers in questions.items():
        x, y = spot(point)
        y += QUESTION_TEXT_HEIGHTS * text_px * (1 if y < 3 * text_px else -1)
        draw_badge(pen, in_view(x, y), Badge("!" + ",".join(numbers), ALARM, square=True), text_px)
    return image


def _card_badges(panel: Panel, badges: Mapping[str, Badge], counts: Counter[str]) -> list[tuple[Spot, Badge]]:
    """The backs are numbered from left to right, continuing from `counts` and adding to it."""
    table = panel.table
    tops = [table.cards[pile.card] for pile in table.piles]
    marks: list[tuple[Spot, Badge]] = []
    for card in [] if panel.role == "piles" else sorted(table.cards, key=lambda card: card.at):
        if card.side == "back" and card.deck and card.deck in badges:
            counts[card.deck] += 1
            marks.append((card.at, Badge(f"{badges[card.deck].text}{counts[card.deck]}", badges[card.deck].fill)))
        elif card.side == "back" or panel.role:
            marks.append((card.at, _NOBODY))
        elif not any(_lies_under(card, top) for top in tops):
            marks.append((card.at, Badge(f"{card.colour or ''} {card.number or ''}".strip() or "face", _GREY)))
    # Short, and in the middle of the card, a pile's badge leaves the numerals in view.
    return marks + [
        (_middle(top.corners), Badge(f"{(pile.colour or '')[:1].upper()}{pile.height}", BLACK, square=True))
        for pile, top in zip(table.piles, tops, strict=True)
    ]


def _middle(corners: Sequence[Spot]) -> Spot:
    return fmean(x for x, _ in corners), fmean(y for _, y in corners)


def _lies_under(card: Card, top: Card) -> bool:
    return math.dist(_middle(card.corners), _middle(top.corners)) < PILE_REACH_CARD_WIDTHS * math.dist(*top.corners[:2])


def _scaled(picture: Picture, scale: float) -> Image.Image:
    size = (max(1, round(picture.size[0] * scale)), max(1, round(picture.size[1] * scale)))
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    pixels = cv2.resize(picture.at_least(PANEL_LONG_SIDE_PX), size, interpolation=method)
    picture.release()
    return Image.fromarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))


def _badge_text_px(cards: Sequence[Card], scale: float) -> int:
    smallest, largest = BADGE_TEXT_RANGE_PX
    if not cards:
        return largest
    card_width_px = scale * median(math.dist(*card.corners[:2]) for card in cards)
    return min(max(round(BADGE_TEXT_CARD_WIDTHS * card_width_px), smallest), largest)


def _caption(panel: Panel) -> str:
    table = panel.table
    if panel.role == "piles":
        return f"{_pile_total(table)} ({table.photo})"
    what = "in the centre" if panel.role == "backs" else "left in the Blitz Piles"
    return f"{counted(sum(table.backs.values()), 'back')} {what} ({table.photo})"


def _pile_total(table: Table) -> str:
    return f"{counted(table.centre_cards, 'card')} in {counted(len(table.piles), 'Dutch Pile')}"


def _score_text(score: PlayerScore) -> str:
    who = score.name if score.name == score.deck else f"{score.name} ({score.deck})"
    return f"{who}: {score.centre} in the centre, {score.blitz_left} left = {counted(score.points, 'point')}"


def _verdict(warnings: Sequence[Doubt]) -> str:
    return "NEEDS REVIEW" if any(doubt.needs_review for doubt in warnings) else "no review needed"


def _warning_lines(warnings: Sequence[Doubt]) -> list[Line]:
    return [
        Line(
            f"{doubt.photo}: {doubt.message}" if doubt.photo else doubt.message,
            Badge(f"!{number}", ALARM if doubt.needs_review else _GREY, square=True),
        )
        for number, doubt in enumerate(warnings, 1)
    ]


def _above_legend(image: Image.Image, lines: Sequence[Line], text_px: int = LEGEND_TEXT_PX) -> Image.Image:
    """Below the photo, the legend covers no card."""
    return stacked([[image], [legend(lines, max(image.width, NARROWEST_LEGEND_PX), text_px)]])


def _columns(panel_count: int) -> int:
    return math.ceil(math.sqrt(panel_count))


def _grid(images: Sequence[Image.Image], columns: int) -> Image.Image:
    return stacked([images[start : start + columns] for start in range(0, len(images), columns)], 24)
