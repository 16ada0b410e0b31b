"""One FBX file. Its objects go to the disk as they come, and only the connections between them are kept."""

import array
import functools
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

import numpy as np

from ..delivery import Space
from . import binary
from .binary import Long, Node, branch, leaf, leaves, properties

SCENE = Long(0)  # the parent of what has no other
TICKS = 46_186_158_000  # in a second
CREATOR = "Footfall"
CUSTOM_RATE = 14
TIME_MODES = {120: 1, 100: 2, 60: 3, 50: 4, 48: 5, 30: 6, 30 / 1.001: 9, 25: 10, 24: 11, 24 / 1.001: 13, 96: 15}
TIME_MODES |= {72: 16, 60 / 1.001: 17, 120 / 1.001: 18}

# Each kind of object, and the class that ends its name
_CLASSES = {kind: kind for kind in ("NodeAttribute", "Model", "Geometry", "Material", "Texture", "Video", "Pose")}
_CLASSES |= {"Deformer": "Deformer", "AnimationStack": "AnimStack", "AnimationLayer": "AnimLayer"}
_CLASSES |= {"AnimationCurveNode": "AnimCurveNode", "AnimationCurve": "AnimCurve"}


class Take(NamedTuple):
    name: str
    rate: float  # frames a second
    first: int  # frame
    last: int

    def ticks(self, frames: np.ndarray) -> np.ndarray:
        return np.rint(frames * (TICKS / self.rate)).astype(np.int64)

    @property
    def span(self) -> list[Long]:
        return [Long(tick) for tick in self.ticks(np.array([self.first, self.last]))]


class Document:
    def __init__(self, file: BinaryIO, space: Space, take: Take) -> None:
        self.space, self.take = space, take
        self.counts: Counter[str] = Counter()
        self.links: dict[str, array.array[int]] = defaultdict(lambda: array.array("q"))
        self._file, self._place, self._keys = file, file.tell(), itertools.count(1_000_000)
        self._layer: Long | None = None

    def add(self, kind: str, name: str, variety: str, *children: Node) -> Long:
        """Write an object, and give its key."""
        key, ending = Long(next(self._keys)), "SubDeformer" if variety == "Cluster" else _CLASSES[kind]
        head = _head(kind, f"{name}\0\1{ending}", variety)
        self._place += self._file.write(binary.encode_object(head, key, children, self._place))
        self.counts[kind] += 1
        return key

    def link(self, child: Long, parent: Long, to_property: str = "") -> None:
        self.links[to_property].extend((child, parent))

    @property
    def layer(self) -> Long:
        """Of the one animation, which a file has only once this is asked for."""
        if self._layer is None:
            names = "LocalStart", "LocalStop", "ReferenceStart", "ReferenceStop"
            times = [(name, "KTime", "Time", "", tick) for name, tick in zip(names, self.take.span * 2, strict=True)]
            stack = self.add("AnimationStack", self.take.name, "", properties(*times))
            self._layer = self.add("AnimationLayer", self.take.name, "")
            self.link(self._layer, stack)
        return self._layer


@contextmanager
def document_in(file: BinaryIO, space: Space, take: Take) -> Iterator[Document]:
    """The counts and the end of the objects come before them, so the front is written again at the last."""
    file.write(_front(space, take, Counter(), 0))
    document = Document(file, space, take)
    yield document
    file.write(binary.END)
    objects_end = file.tell()
    file.write(binary.opened("Connections", 0))
    for name, keys in sorted(document.links.items()):
        file.write(binary.encode_links(name, np.frombuffer(keys, np.int64).reshape(-1, 2), file.tell()))
    file.write(binary.END)
    links_end = file.tell()
    file.write(binary.encode([_takes(take, bool(document.counts["AnimationStack"]))], links_end))
    file.write(binary.closing(file.tell()))
    file.seek(objects_end)
    file.write(binary.opened("Connections", links_end))
    file.seek(0)
    file.write(_front(space, take, document.counts, objects_end))


@functools.lru_cache(256)
def _head(kind: str, name: str, variety: str) -> tuple[bytes, bytes]:
    """An object's, before its key and after."""
    head, start = leaf(kind, Long(), name, variety).head, len(leaf(kind).head) + 1
    return head[:start], head[start + 8 :]


def _front(space: Space, take: Take, counts: Counter[str], objects_end: int) -> bytes:
    active = properties(("SourceObject", "object", "", ""), ("ActiveAnimStackName", "KString", "", "", ""))
    scene = branch("Document", (Long(1), "Scene", "Scene"), active, leaf("RootNode", SCENE))
    nodes = [
        _header(),
        *leaves(FileId=binary.FILE_ID, CreationTime=binary.CREATION_TIME, Creator=CREATOR),
        _settings(space, take),
        branch("Documents", (), leaf("Count", 1), scene),
        branch("References", ()),
        _definitions({"GlobalSettings": 1} | {kind: counts[kind] for kind in _CLASSES}),
    ]
    return binary.OPENING + binary.encode(nodes, len(binary.OPENING)) + binary.opened("Objects", objects_end)


def _header() -> Node:
    stamp = leaves(Version=1000, Year=1970, Month=1, Day=1, Hour=10, Minute=0, Second=0, Millisecond=0)
    about = leaves(Version=100, Title="", Subject="", Author="", Keywords="", Revision="", Comment="")
    makers = []
    for group in ("Original", "LastSaved"):
        makers += [(group, "Compound", "", ""), (f"{group}|ApplicationName", "KString", "", "", CREATOR)]
    details = *leaves(Type="UserData", Version=100), branch("MetaData", (), *about), properties(*makers)
    return branch(
        "FBXHeaderExtension",
        (),
        *leaves(FBXHeaderVersion=1003, FBXVersion=binary.VERSION, EncryptionType=0),
        branch("CreationTimeStamp", (), *stamp),
        leaf("Creator", CREATOR),
        branch("SceneInfo", ("GlobalInfo\0\1SceneInfo", "UserData"), *details),
    )


def _settings(space: Space, take: Take) -> Node:
    up, front, sign = (1, 2, 1) if space.up == "Y" else (2, 1, -1)
    axes = {"UpAxis": up, "UpAxisSign": 1, "FrontAxis": front, "FrontAxisSign": sign, "CoordAxis": 0}
    axes |= {"CoordAxisSign": 1, "OriginalUpAxis": up, "OriginalUpAxisSign": 1}
    mode = next((mode for rate, mode in TIME_MODES.items() if math.isclose(rate, take.rate, rel_tol=1e-5)), CUSTOM_RATE)
    start, stop = take.span
    rows = properties(
        *[(name, "int", "Integer", "", value) for name, value in axes.items()],
        ("UnitScaleFactor", "double", "Number", "", 100.0 * space.unit),  # cm
        ("OriginalUnitScaleFactor", "double", "Number", "", 100.0 * space.unit),
        ("AmbientColor", "ColorRGB", "Color", "", 0.0, 0.0, 0.0),
        ("DefaultCamera", "KString", "", "", "Producer Perspective"),
        ("TimeMode", "enum", "", "", mode),
        ("TimeSpanStart", "KTime", "Time", "", start),
        ("TimeSpanStop", "KTime", "Time", "", stop),
        ("CustomFrameRate", "double", "Number", "", float(take.rate)),
    )
    return branch("GlobalSettings", (), leaf("Version", 1000), rows)


def _definitions(counts: dict[str, int]) -> Node:
    """With no templates: each object states all of its properties that matter."""
    kinds = [branch("ObjectType", (kind,), leaf("Count", count)) for kind, count in counts.items()]
    return branch("Definitions", (), *leaves(Version=100, Count=sum(counts.values())), *kinds)


def _takes(take: Take, is_animated: bool) -> Node:
    if not is_animated:
        return branch("Takes", (), leaf("Current", ""))
    times = leaf("LocalTime", *take.span), leaf("ReferenceTime", *take.span)
    only = branch("Take", (take.name,), leaf("FileName", f"{take.name}.tak"), *times)
    return branch("Takes", (), leaf("Current", take.name), only)
