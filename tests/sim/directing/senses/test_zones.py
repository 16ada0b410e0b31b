import dataclasses

import numpy as np
import shapely
from crowding import area_place
from directed import HALL, acting, empty, thing
from probing import probe
from soups import block, flipped, joined, paved, plane


def test_zones_hold_those_whom_their_outlines_do_on_their_own_storey():
    ring = shapely.box(-8, -4, 0, 4) - shapely.box(-6, -2, -2, 2)
    crate = dataclasses.replace(empty("Crate", (3, 0, 0), facing=np.pi / 6), size=(1, 4, 1), is_cube=True)
    zones = {
        "rug": thing("Rug", flipped(paved(ring, 0.02))),
        "room": thing("Room", joined(block(0, -3, 5, 3, 0.3, 2.5), block(3, 0, 8, 5, 0.3, 2.5))),
        "crate": crate,
        "beam": dataclasses.replace(empty("Beam", (-8, 0, 0), (8, 0, 0)), size=(3, 3, 2)),
    }
    names = [*zones, "every"]
    found = probe(
        acting(source=area_place(-9, -5, 9, 5), count=80),
        acting(source=area_place(-9, -5, 9, 5, 3), goal=area_place(-9, -5, 9, 5, 3), count=30, key=1),
        ground=[HALL, plane(-10, -6, 10, 6, 3)],
        given=zones | {"every": list(zones.values())},
        numbers={name: f"inside({name})" for name in names}
        | {"count": "count_inside(every, anyone)", "none": "inside(None) or inside(anyone) or contains(rug, None)"}
        | {"cart": "contains(room, crate) + 2 * count_inside(rug, crate)"},
        seconds=2,
    )
    for step in (0, 20, 45):
        outlines = [ring, shapely.box(0, -3, 5, 3) | shapely.box(3, 0, 8, 5)]
        outlines += [
            shapely.affinity.rotate(shapely.box(-1, -1, 7, 1), 30),
            shapely.Point(step / 3.75 - 8, 0).buffer(3),
        ]
        points, at = found.recording.positions[step], found.is_there[step]
        for name, outline in zip(names, [*outlines, shapely.union_all(outlines)], strict=True):
            expected = shapely.contains_xy(outline, *points[:, :2].T) & (points[:, 2] < 1)
            is_sure = shapely.distance(outline.boundary, shapely.points(np.nan_to_num(points[:, :2]))) > 0.01
            assert expected.any()
            assert (found[name][step] == expected)[at & is_sure].all()
        assert (found["count"][step][at] == np.nansum(found["every"][step])).all()
    assert not found["none"][found.is_there].any()
    assert (found["cart"][found.is_there] == 1).all()
