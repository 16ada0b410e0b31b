import dataclasses

from crowding import area_place, crowd
from soups import plane, scenery
from stirring import crate, deck, mover

from footfall.sim.layout import Layout
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish
from footfall.sim.resuming.history import History
from footfall.sim.run import simulate
from footfall.sim.shot import Shot

LAYOUT = Layout(scenery(plane(0, 0, 10, 8), plane(20, 0, 30, 8)))


def crossing(late, leaves=8):
    ferry = mover("Ferry", deck(4, 4), (0, 12.1, 4), (leaves, 12.1, 4), (14, 17.9, 4))
    box = mover("Crate", crate(), (0, 8, 7), (20, 23, 4, 0, 2))
    first = crowd(area_place(1, 1, 6, 7), area_place(26, 1, 29, 7), count=8)
    second = dataclasses.replace(first, key=1, name="Late", settings=dataclasses.replace(first.settings, delay=late))
    return Shot(LAYOUT, (first, second), 22, movers=(ferry, box))


def test_a_run_resumes_while_people_ride_unless_what_carries_them_has_changed():
    history, floors, since = History(), {ADULT.name: finish(floor_steps(LAYOUT, ADULT))}, []
    for shot in (crossing(16), crossing(13), crossing(11), crossing(11, leaves=9)):
        assert finish(history.simulate(shot, floors)).to_bytes() == finish(simulate(shot, floors)).to_bytes()
        since.append(history.resumed)
    assert since == [None, 12, 10, None]
