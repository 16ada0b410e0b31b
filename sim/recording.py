"""What a simulation leaves behind. Previews, reports, bakes and exports all read it."""

import bisect
import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .acts import ACT, Deed, Prop
from .errors import FootfallError
from .grazing import Grazing
from .journal import Journal
from .packing import blocks_of, packed, unpack
from .thoughts import Thoughts

FORMAT = 1
COMPRESSION = 1  # zlib's level: its default takes three times as long, to save a twentieth
SLACK = 1e-4  # of a step: frame rates are kept in single precision
MOST_CASES = 1000  # that a problem keeps
SWIM = 4  # the Kind of link, whose own module needs numba
FLIGHT = -1  # in place of a Kind: a flier's time in the air

AGENT = np.dtype(
    [
        ("crowd", np.int32),  # the crowd's key; with the ordinal, the agent's identity
        ("ordinal", np.int32),
        ("character", np.int32),  # the key of the character that it is
        ("party", np.int32),  # the same for those of one couple or family, and for no others; 0 for one who is alone
        ("look", np.uint32),  # seeds all that only shows: colors, phase, style
        ("height", np.float32),  # m
        ("radius", np.float32),  # m
        ("is_single", np.bool_),  # it is placed by hand, and its looks depend on nobody else's
        ("is_stranded", np.bool_),  # it is at a seat that has no floor
        ("flies", np.bool_),  # it is on no floor, and has a trip for each of its flights
        ("cadence", np.float32),  # strides a second of one who marches in step, or 0. A left foot lands at time 0
        ("in_step", np.float32, 2),  # s between which it does
        ("first", np.int32),  # the first sample at which it is present
        ("last", np.int32),  # the last one; below `first` for an agent that never appears
    ]
)

TRIP = np.dtype(  # one agent's passage along a link
    [
        ("agent", np.int32),
        ("kind", np.int32),  # a Kind of link, or FLIGHT
        ("first", np.int32),  # the sample at which it leaves the floor
        ("last", np.int32),  # the one at which it is back on the floor, which may be after the shot's end
    ]
)


Case: TypeAlias = tuple[int, int]  # an agent of the Recording, and the sample at which to look at it


@dataclass(frozen=True)
class Problem:
    """Agents of one crowd who could not do as asked, for one reason."""

    crowd: str
    kind: str  # NO_ROOM, NO_WAY, TOO_WIDE, TOO_TALL, NO_SLOT, LATE, STUCK, OVERLAP, FELL, CAUGHT, NOT_DONE, OSCILLATES
    count: int
    message: str  # one sentence with the cause and the remedy
    cases: tuple[Case, ...] = ()  # from `cases_of`; none for people who never appear
    place: tuple[float, ...] = ()  # m, in world space: where to look, above all if there are no cases


def cases_of(agents: np.ndarray, samples: np.ndarray | int) -> tuple[Case, ...]:
    """The earliest cases of a problem, in order of time."""
    agents, samples = np.broadcast_arrays(agents, samples)
    order = np.lexsort((agents, samples))[:MOST_CASES]
    return tuple(zip(agents[order].tolist(), samples[order].tolist(), strict=True))


class Samples(NamedTuple):
    """Agents at given times. Outside its lifetime an agent holds its first or last place."""

    positions: np.ndarray  # (T, A, 3) float64, m, world space
    headings: np.ndarray  # (T, A) radians from +X toward +Y, continuous over time
    speeds: np.ndarray  # (T, A) m/s in plan
    present: np.ndarray  # (T, A) bool


@dataclass(frozen=True)
class Recording:
    rate: int  # samples a second; sample 0 is at time 0, the shot's first frame
    origin: np.ndarray  # (3,) float64, m: where the space that everyone stands in lies in the world
    offsets: np.ndarray  # (S, N, 3) float32, m from the origin; z is the feet's; NaN while absent
    headings: np.ndarray  # (S, N) float32, radians from +X toward +Y, never wrapped; NaN while absent
    agents: np.ndarray  # (N,) AGENT
    crowds: dict[int, str]  # names by key
    problems: tuple[Problem, ...] = ()
    trips: np.ndarray = field(default_factory=lambda: np.zeros(0, TRIP))  # by agent, and then by time
    acts: np.ndarray = field(default_factory=lambda: np.zeros(0, ACT))  # by agent, and then by start
    cues: tuple[str, ...] = ()  # what acts play: each is a role, or the name of a clip
    props: tuple[Prop, ...] = ()
    targets: np.ndarray = field(default_factory=lambda: np.zeros((0, 0, 3), np.float32))  # (K, S, 3), as offsets are
    # (N, K): for each agent the earlier ones that start or walk near it, the nearest first, and then -1
    neighbors: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.int32))
    journal: Journal = field(default_factory=Journal)
    thoughts: Thoughts = field(default_factory=Thoughts)
    grazing: Grazing | None = None  # if the shot has a herd

    @cached_property
    def positions(self) -> np.ndarray:
        """(S, N, 3) in world space; NaN before an agent appears and after it leaves."""
        return self.offsets + self.origin

    @cached_property
    def handlings(self) -> np.ndarray:
        """The acts that take and put, by prop and then by start."""
        acts = self.acts[np.isin(self.acts["deed"], (Deed.TAKE, Deed.PUT))]
        return acts[np.lexsort((acts["start"], acts["prop"]))]

    @cached_property
    def personal_props(self) -> frozenset[int]:
        """The copies that are never put down, and so stay with one person."""
        put = self.handlings["prop"][self.handlings["deed"] == Deed.PUT].tolist()
        return frozenset(number for number, prop in enumerate(self.props) if prop.is_copy).difference(put)

    @property
    def seconds(self) -> float:
        return (len(self.offsets) - 1) / self.rate

    def sample(self, times: np.ndarray, agents: np.ndarray | None = None) -> Samples:
        """Agents (default: all) at any times, in seconds, on a Catmull-Rom spline through their samples."""
        rows = np.arange(len(self.agents)) if agents is None else np.asarray(agents)
        first, last = self.agents["first"][rows], self.agents["last"][rows]
        wanted = np.asarray(times, float)[:, None] * self.rate
        present = (wanted >= first - SLACK) & (wanted <= last + SLACK)
        last = np.maximum(first, last)
        held = np.clip(wanted, first, last)
        before = np.maximum(np.minimum(held.astype(int), last - 1), first)
        knots = [np.clip(before + shift, first, last) for shift in (-1, 0, 1, 2)]
        places, velocities = _spline(self.offsets, rows, knots, held - before)
        headings, _ = _spline(self.headings[..., None], rows, knots, held - before)
        speeds = np.hypot(velocities[..., 0], velocities[..., 1]) * self.rate * present
        return Samples(places + self.origin, headings[..., 0], speeds, present)

    def place_of(self, case: Case) -> tuple[float, ...]:
        """Where an agent is at a sample, or nearest to it in its lifetime. Nowhere, if it never appears."""
        agent, sample = case
        first, last = self.agents["first"][agent], self.agents["last"][agent]
        if last < first:
            return ()
        return tuple((self.offsets[min(max(sample, first), last), agent] + self.origin).tolist())

    def step_at(self, times: np.ndarray | float) -> np.ndarray:
        """The latest sample at or before each time, in seconds."""
        return np.floor(np.asarray(times) * self.rate + SLACK).astype(np.int64)

    def swimming(self, times: np.ndarray) -> np.ndarray:
        """(T, N) whether each is in the water."""
        samples, swims = np.asarray(times)[:, None] * self.rate, self.trips[self.trips["kind"] == SWIM]
        found = np.zeros((len(samples), len(self.agents)), bool)
        moments, trips = np.nonzero((samples > swims["first"]) & (samples < swims["last"]))
        found[moments, swims["agent"][trips]] = True
        return found

    def to_bytes(self) -> bytes:
        """A NumPy .npz archive: a JSON header, the agents, their trips and acts, and the tracks in packed blocks."""
        header = {
            "format": FORMAT,
            "rate": self.rate,
            "samples": len(self.offsets),
            "origin": self.origin.tolist(),
            "crowds": list(self.crowds.items()),
            "problems": [asdict(problem) for problem in self.problems],
            "cues": self.cues,
            "props": [asdict(prop) for prop in self.props],
            "journal": self.journal.header(),
            "topics": self.thoughts.header(),
            "grazing": self.grazing and self.grazing.header(),
        }
        arrays: dict[str, Any] = {"header": np.array(json.dumps(header)), "agents": self.agents, "trips": self.trips}
        arrays |= {"acts": self.acts, "targets": self.targets, "neighbors": self.neighbors, **self.journal.arrays()}
        arrays |= self.thoughts.arrays() | (self.grazing.arrays() if self.grazing else {})
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=COMPRESSION) as archive:
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                    np.save(entry, array, allow_pickle=False)
            for name, track in (("offsets", self.offsets), ("headings", self.headings)):
                for number, block in enumerate(packed(track)):
                    archive.writestr(zipfile.ZipInfo(f"{name}_{number}"), block)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Recording":
        try:
            with np.load(io.BytesIO(data), allow_pickle=False) as archive:
                header = json.loads(str(archive["header"]))
                if header["format"] > FORMAT:
                    raise FootfallError("The simulation was saved by a newer Footfall: update it, or simulate again")
                shape = header["samples"], len(archive["agents"])
                return cls(
                    header["rate"],
                    np.array(header["origin"]),
                    _track(archive, "offsets", (*shape, 3)),
                    _track(archive, "headings", shape),
                    archive["agents"],
                    dict(header["crowds"]),
                    tuple(_problem(**problem) for problem in header["problems"]),
                    archive["trips"],
                    archive["acts"],
                    tuple(header["cues"]),
                    tuple(Prop(**prop) for prop in header["props"]),
                    archive["targets"],
                    archive["neighbors"],
                    Journal.from_parts(header["journal"], archive),
                    Thoughts.from_parts(header["topics"], archive, archive["agents"]["crowd"]),
                    Grazing.from_parts(header["grazing"], archive) if header.get("grazing") else None,
                )
        except (EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
            raise FootfallError("The saved simulation is damaged: simulate again") from error


def _track(archive: Any, name: str, shape: tuple[int, ...]) -> np.ndarray:
    track = np.empty(shape, np.float32)
    for number, block in enumerate(blocks_of(track)):
        unpack(archive[f"{name}_{number}"], block)
    return track


def _problem(cases: list[list[int]], place: list[float], **told: Any) -> Problem:
    return Problem(**told, cases=tuple((agent, sample) for agent, sample in cases), place=tuple(place))


def rows_of(table: np.ndarray, row: int, by: str = "agent") -> Any:
    """One agent's part of a Recording's acts, trips, journal or thoughts, or one prop's part of its handlings."""
    keys = table[by]
    return table[bisect.bisect_left(keys, row) : bisect.bisect_right(keys, row)]


def _spline(track: np.ndarray, rows: np.ndarray, knots: list[np.ndarray], share: np.ndarray) -> tuple[np.ndarray, ...]:
    """Values and their change per sample. At the ends of a lifetime the slope is one-sided, so nobody slows there."""
    previous, start, end, following = (track[knot, rows].astype(float) for knot in knots)
    start_slope = (end - previous) / np.maximum(knots[2] - knots[0], 1)[..., None]
    end_slope = (following - start) / np.maximum(knots[3] - knots[1], 1)[..., None]
    square = 3 * (end - start) - 2 * start_slope - end_slope
    cube = 2 * (start - end) + start_slope + end_slope
    share = share[..., None]
    values = start + share * (start_slope + share * (square + share * cube))
    return values, start_slope + share * (2 * square + 3 * share * cube)
