"""A cast whose herds have lived through the hours before the shot."""

import dataclasses
from collections.abc import Mapping

import numpy as np

from ..casting.cast import Cast
from ..errors import FootfallError
from ..floor.cells import NONE
from ..grazing import IDENTITY, Grazing
from ..herd_settings import MOST_ANIMAL_DAYS
from ..jit import Rows
from ..navigation import Floor
from ..paths import stand
from ..progress import Progress, Work, within
from ..recording import Problem, cases_of
from ..shot import Crowd, Shot
from .days import Life
from .embodying import embody
from .hexes import SIXTH
from .land import land_of
from .state import DRINKING, FEEDING
from .stocking import stocked

LACKS = {
    FEEDING: "no grass in reach: join the pasture's ground to their floor, and paint grass on it that is liked",
    DRINKING: "no water in reach: add water to the pasture where they can walk up to it, or set Drinks a Day to 0",
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Grazed(Cast):
    life: Life  # as the run begins, which goes on with a copy
    animals: np.ndarray  # (A,) IDENTITY


def graze(cast: Cast, shot: Shot, floors: Mapping[str, Floor]) -> Work[Cast]:
    """`floors` are by their profiles' names, without what moves."""
    crowds = [crowd for crowd in shot.crowds if crowd.herd and (cast.members["crowd"] == crowd.key).any()]
    if not crowds:
        return cast
    rows = np.concatenate([np.flatnonzero(cast.members["crowd"] == crowd.key) for crowd in crowds])
    yield Progress(0, "Laying out the pasture")
    life = new_life(shot, crowds, cast.members[rows], [floors[crowd.profile.name] for crowd in crowds])
    problems = [
        problem for number, crowd in enumerate(crowds) for problem in _lacks(life, number, crowd, cast.members[rows])
    ]
    yield from within(life.live_until(life.zero - shot.lead_seconds), 0, 1)
    members = cast.members.copy()
    members[rows] = _embodied(life, crowds, members[rows], cast)
    animals = np.zeros(len(rows), IDENTITY)
    animals["crowd"], animals["ordinal"] = members["crowd"][rows], members["ordinal"][rows]
    cast = dataclasses.replace(cast, members=members, problems=(*cast.problems, *problems))
    return Grazed(**vars(cast), life=life, animals=animals)


def new_life(shot: Shot, crowds: list[Crowd], members: Rows, floors: list[Floor]) -> Life:
    """`members` are those of the herds, herd by herd, and `floors` has each herd's."""
    if (pasture := shot.pasture) is None:
        raise FootfallError(f'"{crowds[0].name}" is a herd, and there is no pasture: pick its Ground under Pasture')
    days = pasture.settings.days + pasture.settings.hour / 24
    if len(members) * days > MOST_ANIMAL_DAYS:
        raise FootfallError(
            f"{len(members):,} animals for {days:.1f} days is over the limit of {MOST_ANIMAL_DAYS:,} days in all: "
            "lower Days Before, or use fewer animals"
        )
    for crowd in crowds:
        _check(crowd, crowds, members["ordinal"][members["crowd"] == crowd.key])
    land = land_of(pasture, floors[0].world.origin)
    herds = {crowd.key: crowd.herd for crowd in crowds if crowd.herd}
    return Life(pasture, stocked(pasture, land, herds, members, floors), land, floors)


def _check(crowd: Crowd, crowds: list[Crowd], ordinals: np.ndarray) -> None:
    assert crowd.herd
    if crowd.flies:
        raise FootfallError(f'"{crowd.name}" flies, and only those who walk can be a herd: switch its Herd off')
    if crowd.herd.settings.measure != "ONE":
        return
    mothers = next((one for one in crowds if one.key == crowd.herd.mothers), None)
    if crowd.herd.mothers is None and (number := crowd.herd.settings.particular) not in ordinals:
        raise FootfallError(f'"{crowd.name}" has no animal {number} to keep near: set Animal under {len(ordinals):,}')
    if crowd.herd.mothers is not None and not (mothers and mothers.herd and mothers is not crowd):
        raise FootfallError(f'The Mothers of "{crowd.name}" are not another herd that is simulated: pick one that is')


def _lacks(life: Life, number: int, crowd: Crowd, members: Rows) -> list[Problem]:
    herd, problems = life.world.herds[number], []
    own = slice(herd["first"], herd["end"])
    for purpose, lack in LACKS.items():
        spots = life.world.spots[herd["spots"][purpose] : herd["spots"][purpose + 1]]
        ordinals = members["ordinal"][own][~np.isin(life.world.animals["region"][own], spots["region"])]
        if len(ordinals) and (purpose == FEEDING or herd["drinks"] > 0):
            who = (
                f'1 animal of "{crowd.name}" has'
                if len(ordinals) == 1
                else f'{len(ordinals):,} animals of "{crowd.name}" have'
            )
            problems.append(Problem(crowd.name, "NO_WAY", len(ordinals), f"{who} {lack}", cases_of(ordinals, 0)))
    animals = life.world.animals[own]
    if crowd.herd and crowd.herd.mothers is not None and (animals["companion"] != NONE).all():
        here, there = (
            members["start"][rows] + life.floors[number].world.origin for rows in (own, animals["companion"])
        )
        if not life.floors[number].reaches(here, there).any():
            raise FootfallError(f'"{crowd.name}" has no way to its Mothers: move its source into their field')
    return problems


def _embodied(life: Life, crowds: list[Crowd], members: Rows, cast: Cast) -> Rows:
    """The members, with the starts and facings of those whom the day has put elsewhere."""
    animals, starts = life.world.animals, members["start"][:, :2].copy()
    is_led = np.array([bool(crowd.herd and crowd.herd.settings.start == "DAY") for crowd in crowds])[animals["herd"]]
    has_mother = (animals["companion"] != NONE) & (animals["herd"][animals["companion"]] != animals["herd"])
    starts[is_moved := is_led | has_mother] = np.nan
    life.make_room()
    embody(life.world, starts)
    for number, floor in enumerate(life.floors):
        rows = np.flatnonzero(is_moved & (animals["herd"] == number))
        points = life.land.grounded(floor, np.c_[animals["x"][rows], animals["y"][rows]]).points
        places = stand(
            cast.floors[members["floor"][animals["herd"] == number][0]].world, points, members["radius"][rows]
        )
        rows, cells, points = (part[places.cells != NONE] for part in (rows, *places))
        members["start_cell"][rows], members["start"][rows] = cells, points
        members["facing"][rows] = SIXTH * (animals["direction"][rows] + animals["rank"][rows] - 0.5)
    return members


def grazing_of(first: Life, last: Life, animals: np.ndarray, origin: np.ndarray) -> Grazing:
    """From the herds as they were on the first frame, and as they are at the end."""
    lattice, cells, grasses = first.land.lattice, first.world.cells, first.pasture.grasses
    entries = last.entries
    early = entries[len(first.entries) : entries["time"].searchsorted(0, "right")]  # of a pre-roll
    taken = np.bincount(early["cell"], early["bite"], len(cells)).astype(np.float32)
    return Grazing(
        lattice._replace(x=lattice.x + float(origin[0]), y=lattice.y + float(origin[1])),
        first.zero,
        tuple(grass.name for grass in grasses),
        np.array([grass.settings.full for grass in grasses]) * lattice.cell_area,
        (first.land.heights + origin[2]).astype(np.float32),
        cells["kind"].copy(),
        cells["marks"].copy(),
        cells["grass"] - taken,
        cells["eaten"] + taken,
        animals,
        entries,
    )
