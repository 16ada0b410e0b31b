"""The weather of each day, and the grass that it grows. The formulas are ours."""

import numpy as np

from ..errors import FootfallError
from ..grazing import DAY, HOUR
from ..jit import Rows, kernel
from ..pastures import Pasture

YEAR = 365  # days
WARMTH = (4.0, 10.0, 20.0, 40.0), (0, 1, 1, 0)  # °C, and the share of its best rate at which grass grows then
BRIGHT = 10.0  # MJ/m² a day from which more light does not help


def weather_on(pasture: Pasture, seconds: float) -> tuple[float, float]:
    """The temperature and the light, so long after the first midnight. The shot's day lasts to the shot's end."""
    settings, table = pasture.settings, pasture.weather
    if table is None:
        return settings.temperature, settings.light
    day = settings.day + min(int(seconds // DAY) - settings.days, 0)
    day += YEAR * (day < 1)
    if not table.days[0] <= day <= table.days[-1]:
        raise FootfallError(
            f'"{table.name}" has days {table.days[0]:g} to {table.days[-1]:g}, and the pasture needs day {day}: '
            "add rows, or change Day of the Year or Days Before"
        )
    return float(np.interp(day, table.days, table.temperatures)), float(np.interp(day, table.days, table.lights))


def grow(cells: Rows, pasture: Pasture, start: float, end: float) -> None:
    """Between two times of one day. Grass grows by daylight only, along a logistic curve."""
    settings, (temperature, light) = pasture.settings, weather_on(pasture, start)
    dawn, dusk = (start // DAY * DAY + hour * HOUR for hour in (settings.sunrise, settings.sunset))
    days = max(min(end, dusk) - max(start, dawn), 0) / (dusk - dawn)
    if days := days * float(np.interp(temperature, *WARMTH)) * min(light / BRIGHT, 1):
        _grow(cells, np.exp([-days * grass.settings.regrowth for grass in pasture.grasses]))


@kernel
def _grow(cells: Rows, fadings: np.ndarray) -> None:
    """`fadings` has for each kind the factor on what a cell lacks, for each gram that it has."""
    for cell in cells:
        if cell.grass < cell.full:
            cell.grass = cell.full * cell.grass / (cell.grass + (cell.full - cell.grass) * fadings[cell.kind])
