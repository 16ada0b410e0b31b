"""The scene's props in a slice. Where one lies depends on all who have handled it, in the slice or not."""

from collections.abc import Iterator

import numpy as np

from ...sim.characters import Character
from ...sim.poses import Carried
from ...sim.progress import Progress, Work
from .company import Company, Life
from .staging import Staging
from .troupe import model_of


def shared_props(company: Company) -> set[int]:
    """Those that a slice takes from the whole: all but the copies that stay with one person. The whole has none."""
    if company.source is None:
        return set()
    return set(company.recording.handlings["prop"].tolist()) - company.recording.personal_props


def handings(company: Company, whole: Company, staging: Staging) -> Work[list[tuple[Life, Carried]]]:
    """The shared props that any of a slice's people ever handle, over the life of each of `whole` who does."""
    recording, handlings = company.recording, company.recording.handlings
    handlings = handlings[np.isin(handlings["prop"], list(shared_props(company)))]
    chosen = np.flatnonzero(company.part.chosen(len((company.edited or recording).agents)))
    wanted = set(handlings["prop"][np.isin(handlings["agent"], chosen)].tolist())
    handlers = whole.only(np.isin(whole.lives.rows, handlings["agent"][np.isin(handlings["prop"], list(wanted))]))
    characters: dict[int, Character] = {}
    found = []
    for life in handlers:
        yield from staging.now_and_then(Progress(1, "Following the props"))
        if (key := int(recording.agents["character"][life.row])) not in characters:
            characters[key] = model_of(company.scene, staging, key).character
        poses = whole.poses(characters[key], life.row, life.frames)
        found += [(life, carried) for carried in poses.props if carried.prop in wanted]
    return found


def displaced(company: Company, whole: Company) -> Iterator[str]:
    """The names of the scene's objects that the whole has copies of."""
    handlings, props = company.recording.handlings, company.recording.props
    handled = np.unique(handlings["prop"][np.isin(handlings["agent"], whole.lives.rows)]).tolist()
    return (props[prop].name for prop in handled if not props[prop].is_copy)
