"""The built-in cast, and the colors that an agent's `look` deals to one of them."""

from collections.abc import Iterable

import numpy as np

from ..draws import uniform
from . import wardrobe as wear
from .figures import Build, Face, Figure
from .palettes import DARK_SKINS, DECKS, FAIR_COLORS, PALETTES, PARTS

COLOR = 310  # what a draw is for
MATCHING = "matching"  # in place of a deck: the color of the top

# A figure's index is its character key. The first has the joints of the reference human.
FIGURES = (
    Figure(
        "Casual Man", 1.77, 1.39, 3, Build(), Face(),
        wear.SHORT, wear.T_SHIRT, wear.JEANS, wear.SNEAKERS, ("neckband", "back pockets"),
        ("hair", "casual", "plain", "jeans", "sneakers"),
    ),
    Figure(
        "Businessman", 1.81, 1.45, 2, Build(fat=0.15, breadth=1.02, head=1.02),
        Face(1.04, 1.05, 1.1, 0.8, cheeks=-0.5, smile=0.4),
        wear.PARTED, wear.SUIT_JACKET, wear.SLACKS, wear.DRESS_SHOES, ("suit front", "lapels", "flaps"),
        ("graying hair", "suit", "tie", MATCHING, "leather"),
    ),
    Figure(
        "Teenager", 1.69, 1.38, 2, Build(fat=-0.35, muscle=-0.6, breadth=0.93, trunk=0.96, head=1.06, feet=1.03),
        Face(0.92, 0.95, 0.85, brows=0.9, smile=0.2),
        wear.UNDER_CAP, wear.HOODIE, wear.BAGGY_JEANS, wear.SNEAKERS, ("hood", "pouch", "cap"),
        ("hair", "casual", "bright", "jeans", "sneakers"),
    ),
    Figure(
        "Worker", 1.76, 1.32, 1.2, Build(fat=1, muscle=0.6, breadth=1.1, trunk=1.04, neck=0.95, head=1.04, hands=1.08),
        Face(1.12, 1, 1.15, brows=1.3, cheeks=0.8, age=0.3),
        wear.CROPPED, wear.WORK_VEST, wear.BAGGY_JEANS, wear.WORK_BOOTS,
        ("reflectors", "collar", "beard", "moustache", "back pockets"),
        ("graying hair", "safety", "work", "dark", "boots"),
    ),
    Figure(
        "Athlete", 1.85, 1.46, 1.3, Build(fat=-0.15, muscle=1, breadth=1.06, trunk=0.98, head=1.01),
        Face(1.05, 1.02, 1, 1.25, cheeks=-0.3),
        wear.TIGHT_CURLS, wear.SPORTS_SHIRT, wear.SHORTS, wear.SNEAKERS, ("neckband", "socks"),
        ("dark hair", "bright", "plain", "dark", "sneakers"),
    ),
    Figure(
        "Old Man", 1.7, 1.14, 1.5, Build(fat=0.4, muscle=-0.7, breadth=0.98, neck=0.92, head=1.03, stoop=0.2),
        Face(1, 1.04, 1.3, 0.6, 1.3, -0.4, 1),
        wear.BALDING, wear.CARDIGAN, wear.SLACKS, wear.DRESS_SHOES,
        ("cardigan front", "collar", "glasses", "moustache"),
        ("gray hair", "knit", "pale", "slacks", "leather"),
    ),
    Figure(
        "Commuter", 1.69, 1.41, 2.5, Build(0.8, 0, -0.6, 0.87, 0.98, head=1.03, hands=0.92, feet=0.93),
        Face(0.87, 0.92, 0.7, 1.1, 0.7, lashes=True, smile=0.6),
        wear.BOB, wear.COAT, wear.SLIM_JEANS, wear.ANKLE_BOOTS, ("coat front", "lapels", "flaps", "scarf"),
        ("hair", "coat", "soft", "dark", "leather"),
    ),
    Figure(
        "Young Woman", 1.67, 1.36, 2.5, Build(1, -0.2, -0.9, 0.85, 0.97, head=1.03, hands=0.9, feet=0.9),
        Face(0.84, 0.9, 0.6, 1.25, 0.65, 0.2, lashes=True, smile=1.3),
        wear.LONG, wear.BODICE, wear.FLARED_SKIRT, wear.FLATS, ("sash",),
        ("hair", "soft", "belt", MATCHING, "leather"),
    ),
    Figure(
        "Student", 1.65, 1.39, 2.5, Build(0.9, 0, -0.5, 0.86, 0.98, head=1.04, hands=0.92, feet=0.93),
        Face(0.87, 0.89, 0.65, 1.1, 0.75, 0.5, lashes=True),
        wear.TIED_BACK, wear.SHORT_JACKET, wear.SLIM_JEANS, wear.SNEAKERS,
        ("open front", "belt", "back pockets", "ponytail"),
        ("hair", "jacket", "pale", "jeans", "sneakers"),
    ),
    Figure(
        "Shopper", 1.65, 1.28, 2, Build(1.1, 0.85, -0.4, 0.98, 1, 0.95, 1.04, 0.95, 0.94),
        Face(0.98, 0.92, 0.8, 1.35, 0.75, 1, 0.15, True, 1.5),
        wear.BIG_CURLS, wear.TUNIC, wear.CAPRIS, wear.FLATS, ("neckband",),
        ("dark hair", "soft", "plain", "jeans", "leather"),
    ),
    Figure(
        "Old Woman", 1.57, 1.1, 1.5, Build(0.8, 0.45, -1, 0.89, 0.96, 0.92, 1.05, 0.94, 0.94, 0.24),
        Face(0.88, 0.92, 0.85, 0.7, 0.7, 0.3, 1),
        wear.TIED_BACK, wear.CARDIGAN, wear.STRAIGHT_SKIRT, wear.FLATS, ("cardigan front", "bun", "glasses"),
        ("gray hair", "soft", "pale", "slacks", "leather"),
    ),
    Figure(
        "Child", 1.3, 1.22, 0.5, Build(0.1, 0.12, -0.9, 0.92, 1.02, 0.9, 1.26, 0.98, 1.03),
        Face(0.9, 0.8, 0.4, 0.9, 0.65, 1, smile=1.6),
        wear.MOP, wear.STRIPED_SHIRT, wear.SHORTS, wear.SNEAKERS, ("neckband", "socks"),
        ("hair", "bright", "pale", "jeans", "sneakers"),
    ),
)  # fmt: skip


def colors_of(figure: Figure, look: int) -> tuple[str, ...]:
    """A color's name for each of PARTS."""
    return tuple(all_colors(figure, np.array([look]))[0])


def all_colors(figure: Figure, looks: np.ndarray) -> np.ndarray:
    """(N, len(PARTS)) of names."""
    hair, _, trim, bottom, shoes = figure.decks
    skins, cloths = _picks(looks, "skin", "skin"), tops_of(figure, looks)
    is_dark, is_cloth = np.isin(skins, DARK_SKINS), {name: cloths == name for name in set(cloths)}
    colors = {
        "skin": skins,
        "lips": skins,
        "iris": _picks(looks, "iris", "iris", dict.fromkeys(FAIR_COLORS["iris"], is_dark)),
        "hair": _picks(looks, "hair", hair, dict.fromkeys(FAIR_COLORS["hair"], is_dark)),
        "top": cloths,
        "trim": _picks(looks, "trim", trim, is_cloth),
        "bottom": cloths if bottom == MATCHING else _picks(looks, "bottom", bottom, is_cloth),
        "shoes": _picks(looks, "shoes", shoes),
    }
    return np.column_stack([colors.get(part, np.full(len(looks), "Plain", object)) for part in PARTS])


def tops_of(figure: Figure, looks: np.ndarray) -> np.ndarray:
    return _picks(looks, "top", figure.decks[1])


def _picks(looks: np.ndarray, part: str, deck: str, barred: dict[str, np.ndarray] | None = None) -> np.ndarray:
    """A name of a deck for each look, from among those that are not barred to it."""
    names, draws = DECKS[deck].split(), uniform(looks, COLOR, PARTS.index(part))
    if not barred:
        return np.array(names, object)[(draws * len(names)).astype(int)]
    counts = np.cumsum([~barred.get(name, np.zeros(len(looks), bool)) for name in names], axis=0)
    return np.array(names, object)[(counts <= draws * counts[-1]).sum(axis=0)]


def linear_color(part: str, name: str) -> tuple[float, ...]:
    """A name that is not in the part's palette is the color itself, in hexadecimal sRGB."""
    return linear(PALETTES[part].get(name, name))


def hexadecimal(color: Iterable[float]) -> str:
    """The reverse of `linear`."""
    shares = (12.92 * share if share < 0.0031308 else 1.055 * share ** (1 / 2.4) - 0.055 for share in color)
    return bytes(round(255 * share) for share in shares).hex().upper()


def linear(color: str) -> tuple[float, ...]:
    """Red, green and blue in linear light, from hexadecimal sRGB."""
    shares = [byte / 255 for byte in bytes.fromhex(color)]
    return tuple(share / 12.92 if share < 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
