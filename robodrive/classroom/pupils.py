"""A pupil is a name: from the teacher's list, typed on a tablet, or in a file."""

from __future__ import annotations

import hashlib
from collections import Counter

from robodrive.classroom import limits
from robodrive.classroom.folder import ClassFolder
from robodrive.classroom.names import folded
from robodrive.classroom.records import Pupil, Work
from robodrive.errors import InputError
from robodrive.render.art.pupils import PUPILS
from robodrive.text import Message


def newest(*collections: dict[str, Work]) -> dict[str, Work]:
    """For each board, the work that was changed last."""
    pairs = [pair for works in collections for pair in works.items()]
    return dict(sorted(pairs, key=lambda pair: pair[1].changed_s))


class Pupils:
    def __init__(self, folder: ClassFolder) -> None:
        self.revision = 0
        """Goes up at each change."""
        self._folder = folder
        self._pupils = {folded(p.name): p for _, p in folder.records("pupils/*.json", Pupil)}

    @property
    def all(self) -> list[Pupil]:
        return [self._pupils[name] for name in sorted(self._pupils)]

    def find(self, name: str | None) -> Pupil | None:
        return self._pupils.get(folded(name or ""))

    def is_listed(self, name: str) -> bool:
        pupil = self.find(name)
        return bool(pupil and pupil.listed)

    def find_or_new(self, name: str) -> Pupil:
        """A new one is not kept until it is `put`. Pictures repeat only once all are taken."""
        if found := self.find(name):
            return found
        self.require_room(1)
        taken = Counter(pupil.picture for pupil in self._pupils.values())
        return Pupil(name=name, picture=min(PUPILS, key=lambda picture: taken[picture]))

    def require_room(self, count: int) -> None:
        if len(self._pupils) + count > limits.NAMES:
            raise InputError("too-large", Message("classroom.too-many-names", most=limits.NAMES))

    def put(self, pupil: Pupil) -> None:
        self._pupils[folded(pupil.name)] = pupil
        self._keep(pupil.name, pupil)

    def drop(self, name: str) -> None:
        if self._pupils.pop(folded(name), None):
            self._keep(name, None)

    def _keep(self, name: str, pupil: Pupil | None) -> None:
        file = hashlib.sha256(folded(name).encode()).hexdigest()[:16]
        self._folder.put_record(f"pupils/{file}", pupil)
        self.revision += 1
