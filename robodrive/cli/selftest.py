"""robodrive selftest"""

from __future__ import annotations

import typer

from robodrive.cli import bench, guided, options, output
from robodrive.text import counted


def command(
    robots: bench.WhichRobot = None,
    fleet: options.FleetFile = None,
    make: bench.WhichMake = None,
    yes: guided.Unattended = False,
    as_json: options.Json = False,
    seed: options.Seed = 0,
    faults: options.Faults = None,
) -> None:
    """Check one robot part by part, and correct or name its wiring mistakes."""
    robot = bench.one_robot(robots, fleet, make, seed=seed, faults=faults)
    findings = guided.follow(robot, "selftest", yes=yes)
    if as_json:
        output.emit(robot.record() | guided.findings_record(findings))
    else:
        output.say()
        guided.print_findings(findings)
        if findings.problems:
            count = counted(len(findings.problems), "problem")
            output.say(f"{count} to put right. Then run the self-test again.")
        elif robot.robot.simulated:
            output.say("The simulated robot has passed. To test a real one, give --robot LINK.")
        else:
            output.say("It has passed. If it is new or rebuilt, `calibrate` comes next.")
    raise typer.Exit(guided.status_of(findings))
