"""robodrive test"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated
from xml.etree import ElementTree

import typer

from robodrive.api.dry_runs import Trial, find_cases, try_all
from robodrive.cli import options, output
from robodrive.files.bundled import example_board
from robodrive.files.writing import refuse_other_kinds, refuse_to_replace, write_atomically
from robodrive.status import Status
from robodrive.text import Message


def command(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH", help="Programs, or folders to search.")
    ],
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a JUnit XML report.")
    ] = None,
    seeds: Annotated[
        int, typer.Option(metavar="N", min=1, max=10_000, help="Dry-run each with this many seeds.")
    ] = 1,
    rules_only: Annotated[
        bool, typer.Option("--rules-only", help="Leave the simulator out.")
    ] = False,
    seed: options.Seed = 0,
    event_seed: options.EventSeed = 0,
    as_json: options.Json = False,
) -> None:
    """Dry-run every program that has a "# board:" comment, and compare with its "# expect:"."""
    found, passed_over = find_cases(paths)
    cases = [
        replace(case, seed=each, event_seed=event_seed)
        for case in found
        for each in ([None] if rules_only else range(seed, seed + seeds))
    ]
    if junit:
        boards = {Path(case.program).parent / case.board for case in cases}
        refuse_to_replace(junit, [*{case.program for case in cases}, *boards])
        refuse_other_kinds(junit, ".xml", opening="<?xml")
    output.passed_over(passed_over, Message("cli.test-passed-over", example=example_board()))
    trials = []
    for trial in try_all(cases):
        trials.append(trial)
        if as_json:
            output.emit(trial.to_dict())
        elif trial.mismatch:
            output.say(f"FAIL  {trial.case.name}: {trial.mismatch}")
        else:
            output.say(f"ok    {trial.case.name}")
    failed = sum(trial.mismatch is not None for trial in trials)
    if not as_json:
        how = "rules" if rules_only else "simulated"
        output.say(f"{how}: {len(trials) - failed} passed, {failed} failed")
    if junit:
        write_atomically(junit, _junit(trials, failed))
    raise typer.Exit(Status.NOT_WON if failed else Status.DONE)


def _junit(trials: Sequence[Trial], failed: int) -> bytes:
    suites = ElementTree.Element("testsuites")
    counts = {"tests": str(len(trials)), "failures": str(failed), "errors": "0"}
    suite = ElementTree.SubElement(suites, "testsuite", {"name": "robodrive", **counts})
    for trial in trials:
        names = {"classname": trial.case.board, "name": trial.case.name}
        attributes = {key: output.harmless(name) for key, name in names.items()}
        case = ElementTree.SubElement(suite, "testcase", attributes, time=f"{trial.wall_s:.3f}")
        if trial.mismatch:
            ElementTree.SubElement(case, "failure", message=output.harmless(trial.mismatch))
    ElementTree.indent(suites)
    return bytes(ElementTree.tostring(suites, "utf-8", xml_declaration=True))
