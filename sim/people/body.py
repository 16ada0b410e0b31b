"""The mesh of a built-in person: modeled on the reference human, then brought to the figure's proportions."""

import functools
from collections.abc import Callable

import numpy as np

from .bodies import hair, trimmings
from .bodies.head import add_head
from .bodies.limbs import add_arms, add_legs
from .bodies.patches import ABOVE, BEHIND, FRONT, Ground
from .bodies.physique import fitted_head
from .bodies.shoes import add_shoes
from .bodies.trimmings import Dressed
from .bodies.trunk import YOKE, add_seat, add_skirt, add_top
from .figures import Figure
from .human import figure_skeleton, human_skeleton, stretches_of
from .loft import Loft, Skin

LONG_COAT = 0.75  # m: a hem lower than this hides the seat of the trousers

HEADWEAR: dict[str, Callable[[Loft, Figure], None]] = {
    "beard": hair.add_beard,
    "bun": lambda loft, _: hair.add_bun(loft),
    "cap": hair.add_cap,
    "glasses": lambda loft, _: hair.add_glasses(loft),
    "moustache": hair.add_moustache,
    "ponytail": lambda loft, _: hair.add_ponytail(loft),
}
TRIMMINGS: dict[str, Callable[[Dressed], None]] = {
    "back pockets": trimmings.add_back_pockets,
    "belt": trimmings.add_belt,
    "cardigan front": trimmings.add_cardigan_front,
    "coat front": trimmings.add_coat_front,
    "collar": trimmings.add_collar,
    "flaps": trimmings.add_flaps,
    "hood": trimmings.add_hood,
    "lapels": trimmings.add_lapels,
    "neckband": trimmings.add_neckband,
    "open front": trimmings.add_open_front,
    "pouch": trimmings.add_pouch,
    "reflectors": trimmings.add_reflectors,
    "sash": trimmings.add_sash,
    "scarf": trimmings.add_scarf,
    "socks": trimmings.add_socks,
    "suit front": trimmings.add_suit_front,
}


@functools.cache
def human_skin(figure: Figure) -> Skin:
    """In the space of `figure_skeleton(figure)`. It has faces of every one of PARTS."""
    loft = Loft(human_skeleton().names)
    add_head(loft, figure)
    hair.add_hair(loft, figure)
    for name in figure.extras:
        if name in HEADWEAR:
            HEADWEAR[name](loft, figure)
    loft.vertices = fitted_head(figure.face, loft.vertices)
    dressed = _dress(loft, figure)
    for name in figure.extras:
        if name not in HEADWEAR:
            TRIMMINGS[name](dressed)
    return _proportioned(loft.skin(), figure)


def _dress(loft: Loft, figure: Figure) -> Dressed:
    top, seat = add_top(loft, figure), None
    if figure.bottom.skirt:
        add_skirt(loft, figure)
    elif figure.top.hem > LONG_COAT:
        seat = add_seat(loft, figure)
    add_arms(loft, figure, top)
    add_legs(loft, figure, seat)
    add_shoes(loft, figure)
    behind = None if seat is None else Ground(loft, [seat], BEHIND)
    front, back = Ground(loft, [top], FRONT), Ground(loft, [top], BEHIND)
    return Dressed(loft, figure, front, back, Ground(loft, [top[: len(YOKE)]], ABOVE), behind)


def _proportioned(skin: Skin, figure: Figure) -> Skin:
    """Each bone stretches its flesh about its joint, and takes it to the figure's joint."""
    stretches = stretches_of(figure.build)
    shifts = figure_skeleton(figure).joints - np.einsum("bij,bj->bi", stretches, human_skeleton().joints)
    blended = (skin.weights @ stretches.reshape(-1, 9)).reshape(-1, 3, 3)
    return skin._replace(vertices=np.einsum("vij,vj->vi", blended, skin.vertices) + skin.weights @ shifts)
