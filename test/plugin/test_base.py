import os
from unittest import mock

from gdb_driver.base import paths, slices, xdg

from . import Case


class Slices(Case):
    def test_progress_comes_only_when_a_slice_is_used_up(self):
        with mock.patch("time.monotonic", return_value=0) as clock:
            pace = slices.Pace("Reading", 9)
            self.assertEqual(list(pace.tick(1)), [])
            clock.return_value = 1
            self.assertEqual(list(pace.tick(2)), [{"message": "Reading", "done": 2, "total": 9}])
            self.assertEqual(list(pace.tick(3)), [])

    def test_finish_gives_the_result(self):
        def work():
            yield from ({}, {})
            return 7

        self.assertEqual(slices.finish(work()), 7)


class Paths(Case):
    def test_the_runtime_folder_must_be_private(self):
        folder = paths.runtime_dir()
        self.assertEqual(os.stat(folder).st_mode & 0o777, 0o700)
        os.chmod(folder, 0o750)
        self.assert_refused("unsafe", folder, paths.runtime_dir)

    def test_a_link_is_no_runtime_folder(self):
        (self.folder / "gdb-driver").symlink_to(self.folder)
        self.assert_refused("unsafe", "private", paths.runtime_dir)

    def test_a_relative_xdg_folder_does_not_count(self):
        os.environ.update(XDG_STATE_HOME="state", HOME="/home/ada")
        self.assertEqual(xdg.state_dir(), "/home/ada/.local/state/gdb-driver")

    def test_a_failed_write_leaves_the_old_file_alone(self):
        path = self.folder / "file"
        paths.write_atomically(str(path), "old")
        with mock.patch("os.replace", side_effect=OSError), self.assertRaises(OSError):
            paths.write_atomically(str(path), "new")
        self.assertEqual((os.listdir(self.folder), path.read_text()), (["file"], "old"))

    def test_an_escaped_byte_is_restored_unless_a_file_has_that_very_name(self):
        path = self.folder / "caf\\xe9"
        self.assertEqual(paths.on_disk(str(path)), bytes(self.folder) + b"/caf\xe9")
        path.touch()
        self.assertEqual(paths.on_disk(str(path)), bytes(path))
