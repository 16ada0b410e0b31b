"""A bake: people as keyframed armatures, skinned meshes or instances, which play with no add-on."""

from typing import NamedTuple

import numpy as np

from ...sim.bake_settings import INSTANCES, KEYFRAMES, SKINNED, BakeSettings
from ...sim.editing.identities import from_pairs, identities_in
from ...sim.errors import FootfallError
from ...sim.progress import Progress, Work, within
from ...sim.words import people
from ..instances.forms import forms_of
from ..instances.instanced import add_instances
from ..instances.skinned import Skinner, can_be_skinned
from ..instances.tints import add_matte_pass
from ..promoting.notes import unkept_notes
from .baked import COUNT, LEDGER, bake_bytes, followed_forms, note_forms, note_keys, remove_bake
from .company import Company
from .handings import displaced, handings, shared_props
from .memory import free_bytes
from .models import Model, Outfit
from .props import Props
from .reusing import lift, note_basis, reusable
from .staging import Staging

GIGABYTE = 1e9
INSTANCES_A_RIG = 8  # that take as long to bake


class Baked(NamedTuple):
    people: int
    warnings: tuple[str, ...] = ()
    kept: int = 0  # of the people, those who were left as the last bake made them


def bake_keyframes(company: Company, ledger: str = LEDGER) -> Work[int]:
    return (yield from bake_crowd(company, BakeSettings(), ledger)).people


def bake_crowd(company: Company, settings: BakeSettings, ledger: str = LEDGER, basis: str = "") -> Work[Baked]:
    """Replace the scene's bake. One that had the same `basis` and other edits gives the people whom those leave alone.

    Nothing that was in the file changes before the last step, so work that is dropped or fails leaves no trace.
    """
    company, staging = company.without_heroes(), Staging(ledger=ledger)
    if not len(company) and not shared_props(company):
        remove_bake(company.scene, ledger)
        return Baked(0)
    forms = yield from within(forms_of(company, settings), 0, 0.02)
    warnings = [*_keep_followed(company, forms, ledger), *(unkept_notes(company.scene) if ledger == LEDGER else ())]
    _check_memory(company, forms)
    try:
        models, outfits = yield from within(company.prepare(staging), 0.02, 0.02)
        warnings += _keep_armatures(company, models, forms)
        props = Props(company.scene, staging, company.recording)
        is_kept = reusable(company, basis, ledger) & (forms != INSTANCES)
        is_own = (forms != INSTANCES) & ~is_kept
        instanced, own = company.only(forms == INSTANCES), company.only(is_own)
        turn = 1 - 0.98 * len(instanced) / max(len(instanced) + INSTANCES_A_RIG * len(own), 1)
        adding = _add_people(staging, own, forms[is_own], models, outfits, props)
        yield from within(adding, 0.02, turn)
        if len(instanced):
            warnings += yield from within(add_instances(staging, instanced, models, outfits, props, settings), turn, 1)
        yield from _add_props(staging, company, props)
        staging.commit(company.scene, lift(company.scene, company.lives.rows[is_kept], ledger))
        note_basis(company, basis, ledger)
        props.hide_originals(company.scene, ledger)
        if not is_kept.any():
            kept = sum(model.keys_kept for model in models.values())
            note_keys(company.scene, kept, sum(model.keys_dropped for model in models.values()), ledger)
        note_forms(company.scene, forms, ledger)
        if len(instanced) and settings.matte:
            add_matte_pass(company.scene)
    finally:
        staging.discard()
    return Baked(len(company), tuple(warnings), int(is_kept.sum()))


def _keep_followed(company: Company, forms: np.ndarray, ledger: str) -> list[str]:
    """A hat on a bone, or a camera that tracks someone, would lose its hold on a cheaper form."""
    if (forms == KEYFRAMES).all():
        return []
    before, codes = forms.copy(), identities_in(company.recording.agents[company.lives.rows])
    for person, form in followed_forms(company.scene, ledger).items():
        forms[(codes == from_pairs([person])) & (forms != KEYFRAMES)] = form
    if not len(kept := company.lives.rows[forms != before]):
        return []
    return [f'{people(len(kept))}, such as "{company.name(kept[0])}", kept their form, as your own objects follow them']


def _keep_armatures(company: Company, models: dict[int, Model], forms: np.ndarray) -> list[str]:
    """Change the form of those who cannot be skinned, and say so."""
    characters, warnings = company.recording.agents["character"][company.lives.rows], []
    for key in np.unique(characters[forms == SKINNED]).tolist():
        if not can_be_skinned(models[key]):
            forms[(forms == SKINNED) & (characters == key)] = KEYFRAMES
            warnings.append(
                f'The people of "{models[key].character.name}" keep their armatures, as plain skinning cannot give '
                "hair, Preserve Volume, scaled bones, keyed shapes or modifiers with targets"
            )
            _check_memory(company, forms)
    return warnings


def _add_people(
    staging: Staging,
    company: Company,
    forms: np.ndarray,
    models: dict[int, Model],
    outfits: dict[int, Outfit],
    props: Props,
) -> Work[None]:
    """Those who have objects of their own."""
    (start, end), skinners = company.span, {key: Skinner(model) for key, model in models.items()}
    for done, (life, form) in enumerate(zip(company, forms, strict=True)):
        yield from staging.now_and_then(Progress(done / len(company), f"Baking person {done + 1} of {len(company)}"))
        (row, first, last), frames = life, company.keyed_frames(life)
        key, name = company.recording.agents["character"][row], company.name(row)
        poses, maker = company.poses(models[key].character, row, frames), skinners if form == SKINNED else models
        company.label(maker[key].add_person(name, outfits[row], poses, frames, company.unit, company.home(row)), row)
        if (first, last) != company.span:
            staging.limit_life(first if first > start else None, last if last < end else None)
        for carried in poses.props:
            props.add(name, carried, frames, comes=first > start, goes=last < end)


def _add_props(staging: Staging, company: Company, props: Props) -> Work[None]:
    """Those of the scene, which may pass from hand to hand."""
    if not staging.people:
        staging.add_person(holder := staging.new("objects", "Footfall Props", None))
        holder[COUNT] = 0
    if shared := shared_props(company):
        whole = company.whole.without_heroes()
        for prop in shared:
            props.passages.pop(prop, None)
        for life, carried in (yield from handings(company, whole, staging)):
            comes, goes = life.first > whole.span[0], life.last < whole.span[1]
            props.add(company.name(life.row), carried, life.frames, comes, goes)
        props.taken |= set(displaced(company, whole)) - company.hero_props
    props.add_leftovers("Footfall", company.span[0])
    for prop in props.passages:
        yield from staging.now_and_then(Progress(1, "Baking the props"))
        if (listed := company.recording.props[prop]).is_copy or listed.name not in company.hero_props:
            props.join(prop)


def _check_memory(company: Company, forms: np.ndarray) -> None:
    scene, free = company.scene, free_bytes()
    if (needed := bake_bytes(scene, company.recording, company.lives, forms)) > free:
        frames, cheaper = company.span[1] - company.span[0] + 1, "" if (forms == INSTANCES).all() else "Instances, "
        raise FootfallError(
            f'Baking {len(company):,} people over {frames:,} frames of "{scene.name}" needs {needed / GIGABYTE:.1f} GB '
            f"of memory, and {free / GIGABYTE:.1f} GB is free: use {cheaper}fewer people or a shorter frame range"
        )
