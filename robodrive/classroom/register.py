"""The teacher's changes to who is in the class. Each reaches every place that holds a name."""

from __future__ import annotations

import time
from collections.abc import Callable

from robodrive.classroom.floor import Floor
from robodrive.classroom.hand_ins import HandIns
from robodrive.classroom.names import class_list, folded, tidy_name
from robodrive.classroom.pupils import Pupils, newest
from robodrive.classroom.queue import Queue
from robodrive.classroom.records import Pupil
from robodrive.classroom.tablets import Tablets
from robodrive.classroom.ways_back import WaysBack
from robodrive.control.live_game import not_now
from robodrive.errors import InputError
from robodrive.render.art.pupils import PUPILS
from robodrive.text import Message, quoted


class Register:
    def __init__(
        self,
        pupils: Pupils,
        hand_ins: HandIns,
        queue: Queue,
        floor: Floor,
        tablets: Tablets,
        ways_back: WaysBack,
    ) -> None:
        self._pupils, self._hand_ins, self._queue = pupils, hand_ins, queue
        self._floor, self._tablets, self._ways_back = floor, tablets, ways_back

    def add_list(self, pasted: str) -> None:
        """It removes nobody."""
        names = [name for name in class_list(pasted) if not self._pupils.is_listed(name)]
        self._pupils.require_room(sum(not self._pupils.find(name) for name in names))
        undo = self._restorer(*names)
        for name in names:
            self._pupils.put(self._pupils.find_or_new(name).model_copy(update={"listed": True}))
        if names:
            self._ways_back.offer(Message("classroom.added", count=len(names)), undo)

    def set_picture(self, name: str, picture: str) -> None:
        if picture not in PUPILS:
            raise InputError("bad-request", Message("classroom.no-such-picture"))
        self._pupils.put(self._known(name).model_copy(update={"picture": picture}))

    def rename(self, old_name: str, typed: str, *, merge: bool) -> None:
        """With `merge`, the new name is another pupil's, who gets all of this one's work."""
        old, name = self._known(old_name), tidy_name(typed)
        if not name:
            raise InputError("bad-value", Message("classroom.no-name"))
        is_anothers = folded(name) != folded(old.name) and self._exists(name)
        if merge != is_anothers:
            why = "classroom.no-such-pupil" if merge else "classroom.name-taken"
            raise not_now(Message(why, name=quoted(name)))
        kept = self._known(name) if merge else old.model_copy(update={"name": name})
        restore_records = self._restorer(old.name, kept.name)
        self._pupils.drop(old.name)
        works = newest(kept.works, old.works)
        self._pupils.put(kept.model_copy(update={"listed": True, "works": works}))
        files, renamed = self._hand_ins.of(old.name), []
        for hand_in in files:
            renamed.append(self._hand_ins.renamed(hand_in, kept.name))
            self._hand_ins.exchange([hand_in], renamed[-1:])
        rename_back = self._rename_in_the_room(old.name, kept.name)

        def undo() -> None:
            rename_back()
            restore_records()
            self._hand_ins.exchange(renamed, files)

        what = "classroom.merged" if merge else "classroom.renamed"
        self._ways_back.offer(Message(what, old=old.name, new=kept.name), undo)

    def erase(self, name: str) -> None:
        """With all their work."""
        name = self._known(name).name
        for tablet in self._tablets:
            if tablet.is_held_by(name):
                tablet.put_down()
            earlier = tablet.record.earlier_holders
            tablet.record.earlier_holders = [n for n in earlier if folded(n) != folded(name)]
            if earlier != tablet.record.earlier_holders:
                self._tablets.keep(tablet)
        for mat in self._floor.mats:
            if mat.pupil and folded(mat.pupil.name) == folded(name):
                mat.drop_pupil()
        restore_records, files = self._restorer(name), self._hand_ins.of(name)
        put_back = self._queue.take_out(lambda ticket: folded(ticket.name) == folded(name))
        self._pupils.drop(name)
        self._hand_ins.exchange(files, [])

        def undo() -> None:
            restore_records()
            self._hand_ins.exchange([], files)
            put_back()

        self._ways_back.offer(Message("classroom.erased", name=name, count=len(files)), undo)

    def _exists(self, name: str) -> bool:
        return bool(self._pupils.find(name) or self._hand_ins.of(name))

    def _known(self, name: str) -> Pupil:
        if not self._exists(name):
            raise not_now(Message("classroom.no-such-pupil", name=quoted(name)))
        return self._pupils.find_or_new(name)

    def _restorer(self, *names: str) -> Callable[[], None]:
        """It makes these pupils' records what they are now, but for cards laid in between."""
        before, now_s = {name: self._pupils.find(name) for name in names}, time.time()

        def restore() -> None:
            for name, old in sorted(before.items(), key=lambda each: each[1] is not None):
                current = self._pupils.find_or_new(name)
                since = {key: w for key, w in current.works.items() if w.changed_s > now_s}
                if old:
                    self._pupils.put(old.model_copy(update={"works": old.works | since}))
                elif since or any(tablet.is_held_by(name) for tablet in self._tablets):
                    self._pupils.put(current.model_copy(update={"listed": False, "works": since}))
                else:
                    self._pupils.drop(name)

        return restore

    def _rename_in_the_room(self, old: str, new: str) -> Callable[[], None]:
        """On tablets, in the queue and on the mats. Returns what undoes that."""
        tickets = [*self._queue.waiting, *(mat.pupil for mat in self._floor.mats if mat.pupil)]
        tickets = [ticket for ticket in tickets if folded(ticket.name) == folded(old)]
        held = [tablet for tablet in self._tablets if tablet.is_held_by(old)]
        used = [t for t in self._tablets if folded(old) in map(folded, t.record.earlier_holders)]

        def change(before: str, after: str) -> None:
            for ticket in tickets:
                ticket.name = after
            for tablet in used:
                record = tablet.record
                if tablet in held and tablet.is_held_by(before):
                    record.holder = after
                record.earlier_holders = [
                    after if folded(name) == folded(before) else name
                    for name in record.earlier_holders
                ]
                self._tablets.keep(tablet)

        change(old, new)
        return lambda: change(new, old)
