"""Measures of a Recording on its Floor: density, flow, travel, trails and groups. See docs/measuring.md."""

from ..measure_settings import MeasureSettings
from .herding import herd_plots, herd_tables
from .levels import letter_of
from .pedpy import write_for_pedpy
from .plots import plots_of
from .studies import Study, study
from .tables import tables_of, write_csv

__all__ = [
    "MeasureSettings",
    "Study",
    "herd_plots",
    "herd_tables",
    "letter_of",
    "plots_of",
    "study",
    "tables_of",
    "write_csv",
    "write_for_pedpy",
]
