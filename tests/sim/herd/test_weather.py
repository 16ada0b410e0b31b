"""A daily table reads the same however it is saved, and a wrong row is named."""

import numpy as np
import pytest

from footfall.sim.errors import FootfallError
from footfall.sim.herd.weather import read_weather

PLAIN = "day,temperature,light\n60,-2.5,4\n61,11,6.25\n70,14.5,8\n"
FORMS = {
    "plain": PLAIN,
    "no headings": PLAIN.partition("\n")[2],
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "tabs": PLAIN.replace(",", "\t").replace(".", ","),
    "quoted commas": '"60","-2,5","4"\n"61","11","6,25"\n"70","14,5","8"',
    "a title": "Hill farm; spring, 2024\n\n" + PLAIN,
    "a title over semicolons": "Weather, 2024;;\n" + PLAIN.replace(",", ";"),
    "empty rows": "\n" + PLAIN.replace("\n", "\n,,\n \n"),
    "empty columns": "".join(f",{line},\n" for line in PLAIN.splitlines()),
    "a mark and CRLF": "\ufeff" + PLAIN.partition("\n")[2].replace("\n", "\r\n"),
    "dates": "2024-02-29,-2.5,4\n2024-03-01,11,6.25\n2024-03-10 00:00:00,14.5,8",
    "out of order": "Light (MJ), Notes, Day, Temp\n8, dry, 70, 14.5\n4, , 60, \N{MINUS SIGN}2.5\n6.25, , 61, 11",
}


def table_of(text):
    weather = read_weather(text, "days.csv")
    return np.c_[weather.days, weather.temperatures, weather.lights].tolist()


@pytest.mark.parametrize("form", FORMS)
def test_a_table_reads_the_same_in_every_form(form):
    assert table_of(FORMS[form]) == [[60, -2.5, 4], [61, 11, 6.25], [70, 14.5, 8]]


@pytest.mark.parametrize(
    "text", ["12,5;3\n\n13;4,5", "temperature,light\n12.5,3\n13,4.5", "light,temp\n3,12.5\n4.5,13"]
)
def test_with_two_columns_each_row_is_a_day(text):
    assert table_of(text) == [[1, 12.5, 3], [2, 13, 4.5]]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("71,warm,3", '"warm" as its temperature'),
        ("71,nan,3", '"nan" as its temperature'),
        ("71,290,3", "from -40 to 50"),
        ("71,12", "no light"),
        ("71,12,5,3", "with decimal commas, put semicolons"),
        ("400,12,3", '"400" as its day'),
        ("01/02/2024,12,3", "a date as 2024-05-30"),
        ("2024-02-31,12,3", '"2024-02-31" as its day'),
        ("61,12,3", "day 61, as row 3 is"),
    ],
)
def test_a_wrong_row_is_named(row, message):
    with pytest.raises(FootfallError, match=f'Row 6 of the daily table "days.csv" .*{message}'):
        table_of(f"{PLAIN}\n{row}")


@pytest.mark.parametrize("row", ["x,12,3", "1,x,y", "1,12"])
def test_a_wrong_first_row_is_not_taken_for_a_title(row):
    with pytest.raises(FootfallError, match="Row 2 "):
        table_of(f"day,temperature,light\n{row}\n2,12,3")


def test_days_are_not_taken_for_temperatures_when_the_light_is_missing():
    with pytest.raises(FootfallError, match="has no light"):
        table_of("day,temperature\n1,12\n2,13")


@pytest.mark.parametrize("text", ["", "day,temperature,light", "\0\1\2"])
def test_a_table_with_no_numbers_is_refused(text):
    with pytest.raises(FootfallError, match="no row of numbers"):
        table_of(text)
