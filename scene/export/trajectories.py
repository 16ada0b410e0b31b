"""The trajectory CSV: a row for each agent on each frame on which it is present."""

from pathlib import Path

import numpy as np

from ...sim.activity import Activities
from ...sim.digits import digits, lines
from ...sim.files import whole_file
from ...sim.progress import Progress, Work
from ...sim.recording import Recording
from ...sim.seating import on_seats
from ...sim.slices import WHOLE, Slice

HEADER = b"agent,frame,x,y,z,heading,speed,activity\n"
DECIMALS = 4
_ROWS_AT_ONCE = 50_000


def write_trajectories(
    path: Path, recording: Recording, whole: range, frame_rate: float, part: Slice = WHOLE
) -> Work[int]:
    """Write the rows by frame, then by agent, and return their number. The recording starts on the first frame."""
    at_once = max(_ROWS_AT_ONCE // max(len(recording.agents), 1), 1)
    activities, rows = Activities(recording), 0
    letters = _letters(activities.names)
    frames, is_chosen = part.frames_of(whole), part.chosen(len(recording.agents))
    with whole_file(path) as file:
        file.write(HEADER)
        for start in range(0, len(frames), at_once):
            yield Progress(start / len(frames), "Writing trajectories")
            numbers = np.array(frames[start : start + at_once])
            times = (numbers - whole.start) / frame_rate
            positions, headings, speeds, present = on_seats(recording, times)
            present = present & is_chosen
            frame_rows, agents = np.nonzero(present)
            measures = (*positions[present].T, headings[present], speeds[present])
            fields = [digits(agents, 0), digits(numbers[frame_rows], 0)]
            fields += [digits(measure, DECIMALS) for measure in measures]
            file.write(lines([*fields, letters[activities.at(times[frame_rows], agents)].T]))
            rows += len(agents)
    return rows


def _letters(names: list[str]) -> np.ndarray:
    """(N, width) characters."""
    encoded = np.array([name.encode() for name in names])
    return encoded.view(np.uint8).reshape(len(names), -1)
