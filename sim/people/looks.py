"""What an agent's `look` deals: a figure, and a color for each part of it."""

from typing import NamedTuple

from ..draws import draw

# sRGB by name. The number is how common the color is.
PALETTES = {
    "skin": {
        "Fair": ("EBC3A8", 3), "Light": ("E0AE8C", 4), "Golden": ("D3A072", 3), "Olive": ("BC8A5F", 3),
        "Tan": ("A06E48", 2), "Brown": ("7D5034", 2), "Deep": ("553524", 2),
    },
    "hair": {
        "Black": ("171413", 5), "Dark": ("33231A", 5), "Gray": ("8E8B88", 1), "Brown": ("5A3B24", 3),
        "Auburn": ("76381D", 1), "Blond": ("B08D55", 2),
    },
    "top": {
        "White": ("E4E1DA", 3), "Black": ("222225", 3), "Gray": ("85878B", 2), "Navy": ("243352", 3),
        "Sky": ("8DB0D1", 2), "Blue": ("3563A0", 2), "Teal": ("2B7377", 1), "Forest": ("35553B", 1),
        "Olive": ("6D7044", 1), "Mustard": ("CB9C36", 1), "Rust": ("B0582F", 1), "Red": ("A62F2E", 2),
        "Wine": ("642536", 1), "Rose": ("D39A9D", 1), "Plum": ("5F4674", 1), "Camel": ("B4936A", 2),
    },
    "trousers": {
        "Indigo": ("27344E", 4), "Denim": ("48638A", 3), "Black": ("1D1D20", 4), "Charcoal": ("404146", 3),
        "Khaki": ("A08E6C", 2), "Brown": ("51402F", 1), "Olive": ("4A4E37", 1), "Stone": ("B9B3A5", 1),
    },
    "shoes": {"Black": ("19191A", 4), "Brown": ("4B2F1D", 3), "White": ("DCDAD4", 2), "Gray": ("66676B", 1)},
    "eyes": {"Dark": ("1E1511", 1)},
}  # fmt: skip
PARTS = tuple(PALETTES)
DARK_SKINS, DARK_HAIRS = ("Tan", "Brown", "Deep"), ("Black", "Dark", "Gray")


class Figure(NamedTuple):
    """One of the few meshes that everyone shares."""

    name: str
    height: float  # m, in shoes
    speed: float  # m/s, of an easy walk
    weight: float  # how common it is
    slender: bool  # narrower shoulders and waist
    hair: str  # "short", "bob" or "bun"
    long_sleeves: bool


FIGURES = (
    Figure("Casual Man", 1.77, 1.39, 3, False, "short", False),
    Figure("Businessman", 1.8, 1.45, 2, False, "short", True),
    Figure("Teenager", 1.7, 1.38, 2, False, "short", False),
    Figure("Worker", 1.76, 1.32, 1.5, False, "short", True),
    Figure("Athlete", 1.84, 1.46, 1.5, False, "short", False),
    Figure("Old Man", 1.7, 1.12, 1.5, False, "short", True),
    Figure("Commuter", 1.69, 1.4, 2.5, True, "bob", False),
    Figure("Young Woman", 1.67, 1.35, 2.5, True, "bun", True),
    Figure("Student", 1.66, 1.39, 2.5, True, "bob", False),
    Figure("Shopper", 1.64, 1.27, 2, True, "bun", True),
    Figure("Old Woman", 1.57, 1.08, 1.5, True, "bob", False),
    Figure("Child", 1.3, 1.2, 0.5, True, "bun", True),
)


class Look(NamedTuple):
    figure: Figure
    colors: tuple[str, ...]  # a name from the palette of each of PARTS


def colors_of(figure: Figure, look: int) -> tuple[str, ...]:
    """A color's name for each of PARTS."""
    colors: dict[str, str] = {}
    for part, palette in PALETTES.items():
        names = DARK_HAIRS if part == "hair" and colors["skin"] in DARK_SKINS else palette
        deck = [name for name in names for _ in range(palette[name][1])]
        colors[part] = deck[int(draw(look, part, 0, len(deck)))]
    return tuple(colors.values())


def deal(look: int) -> Look:
    figure = FIGURES[int(draw(look, "figure", 0, len(FIGURES)))]
    return Look(figure, colors_of(figure, look))


def linear_color(part: str, name: str) -> tuple[float, ...]:
    """Red, green and blue in linear light."""
    shares = [byte / 255 for byte in bytes.fromhex(PALETTES[part][name][0])]
    return tuple(share / 12.92 if share < 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
