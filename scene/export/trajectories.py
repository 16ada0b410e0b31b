"""The trajectory CSV: a row for each agent on each frame on which it is present."""

from pathlib import Path

import numpy as np

from ...sim.activity import Activities
from ...sim.progress import Progress, Work
from ...sim.recording import Recording
from ...sim.seating import on_seats
from .files import whole_file

HEADER = b"agent,frame,x,y,z,heading,speed,activity\n"
DECIMALS = 4
_ROWS_AT_ONCE = 50_000
_BLANK = 0  # pads the fields of a table of characters, and is left out of the file


def write_trajectories(path: Path, recording: Recording, frames: range, frame_rate: float) -> Work[int]:
    """Write the rows by frame, then by agent, and return their number. The recording starts on the first frame."""
    at_once = max(_ROWS_AT_ONCE // max(len(recording.agents), 1), 1)
    activities, rows = Activities(recording), 0
    letters = _letters(activities.names)
    with whole_file(path) as file:
        file.write(HEADER)
        for start in range(0, len(frames), at_once):
            yield Progress(start / len(frames), "Writing trajectories")
            numbers = np.array(frames[start : start + at_once])
            times = (numbers - frames.start) / frame_rate
            positions, headings, speeds, present = on_seats(recording, times)
            frame_rows, agents = np.nonzero(present)
            measures = (*positions[present].T, headings[present], speeds[present])
            fields = [_digits(agents, 0), _digits(numbers[frame_rows], 0)]
            fields += [_digits(measure, DECIMALS) for measure in measures]
            file.write(_lines([*fields, letters[activities.at(times[frame_rows], agents)].T]))
            rows += len(agents)
    return rows


def _letters(names: list[str]) -> np.ndarray:
    """(N, width) characters."""
    encoded = np.array([name.encode() for name in names])
    return encoded.view(np.uint8).reshape(len(names), -1)


def _digits(values: np.ndarray, decimals: int) -> np.ndarray:
    """(width, N) characters. Whole columns of digits are many times faster than formatting each number."""
    scaled = np.rint(values * 10**decimals).astype(np.int64)
    rest = np.abs(scaled)
    columns = []
    for place in range(max(len(str(rest.max(initial=0))), decimals + 1)):
        if decimals and place == decimals:
            columns.append(np.full(len(rest), ord(".")))
        higher = rest // 10
        digit = rest - higher * 10 + ord("0")
        columns.append(digit if place <= decimals else np.where(rest > 0, digit, _BLANK))
        rest = higher
    columns.append(np.where(scaled < 0, ord("-"), _BLANK))
    return np.array(columns[::-1], np.uint8)


def _lines(fields: list[np.ndarray]) -> bytes:
    comma = np.full((1, fields[0].shape[1]), ord(","), np.uint8)
    table = np.vstack([piece for field in fields for piece in (field, comma)])
    table[-1] = ord("\n")
    return table.T.tobytes().replace(bytes([_BLANK]), b"")
