"""A copy of the package with one folder dropped into it, as somebody who adds a game would."""

import os
import shutil
from pathlib import Path

import robodrive
from robodrive.files.bundled import FOLDER as BOARDS

TOYS = Path(__file__).parent.parent / "toys"


def package_with(folder, kind, toy):
    """The environment in which a process imports that copy. `kind` is "games" or "makes".

    Start the process in another folder than the project's, which Python would look in first.
    """
    package = folder / "site" / "robodrive"
    shutil.copytree(Path(robodrive.__file__).parent, package)
    shutil.copytree(BOARDS, package / "boards", dirs_exist_ok=True)
    shutil.copytree(TOYS / toy, package / kind / toy)
    return os.environ | {"PYTHONPATH": str(package.parent)}
