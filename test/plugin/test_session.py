from gdb_driver.base.errors import DriverError
from gdb_driver.prompt.intents import intent_of
from gdb_driver.session.control_lock import TERMINAL, ControlLock
from gdb_driver.session.journal import Journal

from . import Case

AGENT = {"kind": "agent", "name": "helper"}


class Journals(Case):
    def open(self):
        journal = Journal()
        journal.open_file(str(self.folder / "journal"))
        return journal

    def column(self, journal, field):
        return [entry.get(field) for entry in journal.page(0, 99)["entries"]]

    def test_entries_have_their_author_and_the_last_has_the_error(self):
        journal = self.open()
        journal.add("break main")
        with journal.serving(AGENT):
            journal.add("run")
        self.assertEqual(self.column(journal, "outcome"), ["pending", "pending"])
        journal.finish(0, DriverError("timeout", "Too slow."))
        self.assertEqual(self.column(journal, "outcome"), ["done", "interrupted"])
        self.assertEqual(self.column(journal, "author"), [TERMINAL, AGENT])
        self.assertEqual([journal.page(start, 1)["more"] for start in (0, 1)], [True, False])

    def test_a_new_gdb_carries_on_after_a_crash(self):
        journal = self.open()
        journal.add("next")
        journal.finish(0)
        journal.add("step")
        self.assertEqual(self.column(self.open(), "revived"), [None, True])

    def test_a_line_that_was_cut_short_costs_only_itself(self):
        journal = self.open()
        journal.add("next")
        journal.finish(0)
        with open(self.folder / "journal", "a") as file:
            file.write('{"index":1,"comm')
        self.open()
        self.assertEqual(self.column(self.open(), "revived"), [None, True, True])


class Control(Case):
    def test_who_can_override_the_holder(self):
        lock, script = ControlLock(), {"kind": "script", "name": "test"}
        lock.holder = {"kind": "script", "name": "other"}
        lock.require_precedence(TERMINAL, False)
        lock.require_precedence(script, True)
        self.assert_refused("controlled", "other", lock.require_precedence, script, False)
        self.assert_refused("controlled", "other", lock.require_precedence, AGENT, True)


class Intents(Case):
    def test_a_typed_command_is_known_by_its_abbreviations(self):
        for intent, commands in {
            "run": ["c", "cont 3", "continue &", "r < input"],
            "finish": ["fin", "finish ", "reverse-finish"],
            "open": ["attach 12", "tar remote :1234"],
            "step": ["next", "call f()", "reverse-next", "until"],
        }.items():
            for command in commands:
                self.assertEqual(intent_of(command), intent, command)
