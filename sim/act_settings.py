"""The settings of an act: something that the people of a crowd do besides walking to their goal."""

from dataclasses import dataclass

from .settings import Settings, setting

KINDS = (
    ("PLAY", "Play", "Play a gesture or a clip, while walking or stopping for it"),
    ("LOOK", "Look At", "Look at an object or the camera"),
    ("REACH", "Reach For", "Walk up to an object and put a hand out to it"),
    ("CARRY", "Carry", "Pick a prop up, carry it, and put it down or keep it"),
    ("SIT", "Sit", "Walk to a free seat and sit on it"),
    ("MEET", "Meet", "Meet in pairs, to shake hands, talk or strike"),
    ("FALL", "Fall", "Fall where there is room, and lie there"),
)
CLOCKS = (
    ("ENTRY", "Entering", "From when the person appears"),
    ("SHOT", "First Frame", "From the shot's first frame"),
    ("ARRIVAL", "Arriving", "From when the person arrives at the goal, in a crowd that stays there"),
)
MASKS = (
    ("AUTO", "Automatic", "The whole body while standing, and what the clip moves above the hips otherwise"),
    ("UPPER", "Upper Body", "All above the hips"),
    ("ARMS", "Arms", "Both arms"),
    ("LEFT_ARM", "Left Arm", "The left arm"),
    ("RIGHT_ARM", "Right Arm", "The right arm"),
    ("HEAD", "Head", "The neck and the head"),
)
MEETINGS = (
    ("HANDSHAKE", "Shake Hands", "The two shake hands"),
    ("TALK", "Talk", "The two stand and talk"),
    ("BLOW", "Strike", "One strikes, and the other takes the blow"),
)


@dataclass(frozen=True)
class ActSettings(Settings):
    kind: str = setting("PLAY", "Kind", "What people do", choices=KINDS)
    share: float = setting(1.0, "Share", "Share of the crowd's people who do it")
    clock: str = setting("ENTRY", "After", "What Start is counted from", choices=CLOCKS)
    start: float = setting(0.0, "Start", "Time at which the first people begin, or set off for it", 0, 3600, "s")
    spread: float = setting(2.0, "Spread", "Time after Start over which the rest begin", 0, 3600, "s")
    already: bool = setting(
        False, "From the Start", "People appear already playing, seated, or holding a copy of the prop"
    )
    duration: float = setting(5.0, "Duration", "Mean time for which it lasts", 0.5, 3600, "s")
    variation: float = setting(0.25, "Variation", "Most by which a duration differs, as a share of it", 0, 0.9)
    endless: bool = setting(False, "To the End", "It lasts as long as the person is in the shot")
    once: bool = setting(False, "Once", "The clip is played once through")
    stops: bool = setting(False, "Stop for It", "People stand still for it; otherwise they do it as they walk or sit")
    mask: str = setting("AUTO", "Body Part", "What the clip moves", choices=MASKS)
    within: float = setting(10.0, "Within", "Distance from the target inside which people heed it", 0.1, 1000, "m")
    meeting: str = setting("HANDSHAKE", "To", "What a pair does", choices=MEETINGS)
    falls: bool = setting(False, "Falls", "The one who is struck falls, and lies there")

    @property
    def fields(self) -> tuple[str, ...]:
        """The settings that count, given the others."""
        own = {
            "PLAY": ("mask", "stops", "once"),
            "LOOK": ("within", "stops"),
            "REACH": ("stops",) if self.stops else ("stops", "within"),
            "MEET": ("meeting", "falls") if self.meeting == "BLOW" else ("meeting",),
        }.get(self.kind, ())
        start = () if self.is_under_way else ("clock", "start", "spread")
        length = ("endless",) if self.endless else ("endless", "duration", "variation")
        return (*own, "share", *("already",) * self._may_be_under_way, *start, *(length if self.is_timed else ()))

    @property
    def is_timed(self) -> bool:
        """Whether its length is a setting, and not that of a clip."""
        if self.kind == "MEET":
            return self.meeting == "TALK"
        return not self.once if self.kind == "PLAY" else self.kind in ("LOOK", "REACH", "SIT")

    @property
    def is_under_way(self) -> bool:
        return self.already and self._may_be_under_way

    @property
    def is_gesture(self) -> bool:
        """Whether it lies over walking and sitting, and so changes nobody's way."""
        return self.kind in ("PLAY", "LOOK", "REACH") and not self.stops

    @property
    def _may_be_under_way(self) -> bool:
        return self.kind in ("SIT", "CARRY") or (self.kind == "PLAY" and not self.once and not self.stops)


# Where a new act of a kind differs from the defaults above.
KIND_DEFAULTS: dict[str, dict[str, float | bool]] = {
    "PLAY": {"share": 0.5},
    "LOOK": {"duration": 4.0, "spread": 1.0},
    "REACH": {"stops": True, "duration": 2.5, "within": 1.5},
    "SIT": {"duration": 15.0},
    "FALL": {"start": 2.0},
}
