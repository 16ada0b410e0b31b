"""The result of a check, and its files: JSON and JUnit XML."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from xml.etree import ElementTree

from ...sim.files import whole_file

if TYPE_CHECKING:
    from ...sim.survey.check import Verdict

_DECIMALS = 3
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class BrokenLink(NamedTuple):
    name: str
    message: str  # it names the link
    profiles: tuple[str, ...]  # those that lose it


@dataclass(frozen=True)
class Report:
    verdicts: tuple["Verdict", ...]  # one profile's after another's
    broken_links: tuple[BrokenLink, ...]
    warnings: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return not self.broken_links and all(verdict.passed for verdict in self.verdicts)

    @property
    def summary(self) -> str:
        summary = f"Routes that pass: {sum(verdict.passed for verdict in self.verdicts):,} of {len(self.verdicts):,}"
        broken = {link.name for link in self.broken_links}
        return summary + (f". Broken links: {len(broken):,}" if broken else "")


def measures_of(verdict: "Verdict") -> str:
    if verdict.note:
        return "depends on things that move"
    gap = f", narrowest gap {verdict.narrowest:.2f} m" if math.isfinite(verdict.narrowest) else ""
    return f"{verdict.length:,.1f} m, {verdict.seconds:,.1f} s{gap}"


def printable(text: str) -> str:
    """With escapes in place of the characters that XML cannot hold, or that a terminal would act on."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def write_report(path: Path, report: Report, checked: str) -> None:
    """`checked` is the name of the file that was checked."""
    with whole_file(path) as file:
        file.write(FORMATS[path.suffix.lower()](report, checked) + b"\n")


def _json(report: Report, checked: str) -> bytes:
    routes = [
        {
            **{name: getattr(verdict, name) for name in ("profile", "source", "goal")},
            "passed": bool(verdict.passed),
            **{name: _number(getattr(verdict, name)) for name in ("length", "seconds", "narrowest")},
            "reason": verdict.reason,
        }
        for verdict in report.verdicts
    ]
    links = [link._asdict() for link in report.broken_links]
    whole = {"file": checked, "passed": report.passed, "routes": routes, "broken_links": links}
    return json.dumps(whole | {"warnings": report.warnings}, indent=2).encode()


def _number(value: float) -> float | None:
    return round(float(value), _DECIMALS) if math.isfinite(value) else None


def _junit(report: Report, checked: str) -> bytes:
    root = _element(None, "testsuites", name=checked)
    for profile, verdicts in groupby(report.verdicts, lambda verdict: verdict.profile):
        suite = _element(root, "testsuite", name=profile)
        for verdict in verdicts:
            case = _element(suite, "testcase", classname=profile, name=f"{verdict.source} to {verdict.goal}")
            if verdict.passed:
                _element(case, "system-out", measures_of(verdict))
            else:
                _element(case, "failure", verdict.reason, message=verdict.reason)
        for message in (link.message for link in report.broken_links if profile in link.profiles):
            _element(_element(suite, "testcase", classname=profile, name=message), "failure", message, message=message)
        if report.warnings:
            _element(suite, "system-err").text = "\n".join(map(printable, report.warnings))
    for group in (root, *root):
        group.set("tests", str(len(group.findall(".//testcase"))))
        group.set("failures", str(len(group.findall(".//failure"))))
        group.set("errors", "0")
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def _element(parent: ElementTree.Element | None, tag: str, text: str = "", **attributes: str) -> ElementTree.Element:
    element = ElementTree.Element(tag, {name: printable(value) for name, value in attributes.items()})
    element.text = printable(text)
    if parent is not None:
        parent.append(element)
    return element


FORMATS: dict[str, Callable[[Report, str], bytes]] = {".json": _json, ".xml": _junit}
