"""Reads a daily table of temperature and light, as people and spreadsheets write one. This does not import numba."""

import csv
import datetime
import re

import numpy as np

from ..errors import FootfallError
from ..herd_settings import PastureSettings
from ..pastures import Weather

COLUMNS = DAY, TEMPERATURE, LIGHT = "day", "temperature", "light"
DELIMITERS = "\t;,"  # a comma is last, as it may be a decimal one
_HEADINGS = {DAY: ("day", "date"), TEMPERATURE: ("temp",), LIGHT: ("light",)}  # how they begin
_ABOUT = {name: about for name, _, about in PastureSettings.described()}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_FORM = "give each row a day, a temperature and a light, or only the last two"


def read_weather(text: str, name: str) -> Weather:
    """Rows above the first that has numbers are a title or headings. Headings may put the columns in another order."""
    rows = _rows_of(text, name)
    first = next((index for index, (_, cells) in enumerate(rows) if _is_data(cells)), None)
    if first is None:
        raise FootfallError(f'The daily table "{name}" has no row of numbers: {_FORM}')
    columns = _columns_of(rows[first - 1][1] if first else [], len(rows[first][1]))
    days: dict[float, tuple[int, float, float]] = {}
    for place, (number, cells) in enumerate(rows[first:], 1):
        try:
            values = _values_of(cells, columns)
            if (day := values.get(DAY) or _value_of(DAY, str(place))) in days:
                raise FootfallError(f"is for day {day:g}, as row {days[day][0]} is: keep one row for a day of the year")
        except FootfallError as error:
            raise FootfallError(f'Row {number} of the daily table "{name}" {error}') from None
        days[day] = number, values[TEMPERATURE], values[LIGHT]
    return Weather(name, *np.array([(day, *days[day][1:]) for day in sorted(days)]).T)


def _rows_of(text: str, name: str) -> list[tuple[int, list[str]]]:
    """Those that are not empty, with their numbers, and without the columns that are empty in all."""
    lines = text.removeprefix("\ufeff").replace("\N{MINUS SIGN}", "-").splitlines()
    filled = [line.strip() for line in lines if re.search(r"\d", line)]
    delimiter = next((one for one in DELIMITERS if 2 * sum(one in line for line in filled) > len(filled)), ",")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise FootfallError(f'Row {reader.line_num} of the daily table "{name}" is not CSV: {_FORM}') from error
    used = {index for _, cells in rows for index, cell in enumerate(cells) if cell}
    return [(number, [cell for index, cell in enumerate(cells) if index in used]) for number, cells in rows]


def _is_data(cells: list[str]) -> bool:
    """A title may hold one number, such as a year, though not at its start."""
    are_values = [bool(_NUMBER.fullmatch(cell) or _DATE.match(cell)) for cell in cells]
    return sum(are_values) > 1 or (are_values[0] and sum(map(bool, cells)) > 1)


def _columns_of(headings: list[str], width: int) -> tuple[str, ...]:
    """With "" for each that is not read. Unless the headings say where each is, they are in the usual order."""
    named = tuple(next((one for one in COLUMNS if text.lower().startswith(_HEADINGS[one])), "") for text in headings)
    is_clear = named.count(TEMPERATURE) == named.count(LIGHT) == 1 and (named.count(DAY) == 1 or len(named) == 2)
    has_days = width > 2 or (len(named) == width and DAY in named and TEMPERATURE in named)
    return named if is_clear else COLUMNS[not has_days :]


def _values_of(cells: list[str], columns: tuple[str, ...]) -> dict[str, float]:
    if any(cells[len(columns) :]):
        remedy = "with decimal commas, put semicolons between the columns"
        raise FootfallError(f"has more than {len(columns)} columns: {_FORM}; {remedy}")
    cells = cells + [""] * len(columns)
    return {column: _value_of(column, cell) for column, cell in zip(columns, cells, strict=False) if column}


def _value_of(column: str, cell: str) -> float:
    if not cell:
        raise FootfallError(f"has no {column}: fill it in, or remove the row")
    about, value = _ABOUT[column], _day_of(cell) if column == DAY and _DATE.match(cell) else _number_of(cell)
    if not about.low <= value <= about.high:
        remedy = f"give a number from {about.low:g} to {about.high:g}" + ", or a date as 2024-05-30" * (column == DAY)
        raise FootfallError(f'has "{cell}" as its {column}: {remedy}')
    return value


def _number_of(cell: str) -> float:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else np.nan


def _day_of(cell: str) -> float:
    try:
        return datetime.datetime.fromisoformat(cell).timetuple().tm_yday
    except ValueError:
        return np.nan
