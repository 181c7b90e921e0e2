import os
import shutil
import subprocess
import sys
from pathlib import Path

from . import Case

START = """
import sys
from gdb_driver.base import archive
import package
archive.install("package", package.__path__[0])
exec(sys.argv[1])
from package.inner import late
print(late.VALUE)
"""


class Archive(Case):
    def setUp(self):
        super().setUp()
        self.package = self.folder / "package"
        (self.package / "inner").mkdir(parents=True)
        for file in ("__init__.py", "inner/__init__.py"):
            (self.package / file).touch()
        self.late = self.package / "inner/late.py"
        self.late.write_text("VALUE = 1")

    def start(self, meanwhile="", **env):
        path = os.pathsep.join([str(Path(__file__).parents[2] / "plugin"), str(self.folder)])
        env = {"PYTHONPATH": path, "XDG_CACHE_HOME": str(self.folder / "cache"), **env}
        return int(subprocess.check_output([sys.executable, "-c", START, meanwhile], env=env))

    def archives(self):
        return list(self.folder.rglob("*.archive"))

    def test_it_is_written_once_and_again_after_an_edit(self):
        self.assertEqual(self.start(), 1)
        [archive] = self.archives()
        written = archive.stat().st_ino
        self.assertEqual(self.start(), 1)
        self.assertEqual(archive.stat().st_ino, written)
        self.late.write_text("VALUE = 22")
        self.assertEqual(self.start(), 22)

    def test_an_edit_shows_though_it_keeps_the_time_and_the_size(self):
        for value in (1, 2):
            self.late.write_text(f"VALUE = {value}")
            os.utime(self.late, (1, 1))
            self.assertEqual(self.start(), value)

    def test_a_late_import_needs_no_package(self):
        self.assertEqual(self.start("import shutil; shutil.rmtree(package.__path__[0])"), 1)
        self.assertFalse(self.package.exists())

    def test_a_damaged_one_is_replaced(self):
        self.start()
        [archive] = self.archives()
        whole = archive.read_bytes()
        for damaged in (b"", whole[: len(whole) // 2], bytes(len(whole)), b"N"):
            archive.write_bytes(damaged)
            self.assertEqual(self.start(), 1)
            self.assertNotEqual(archive.read_bytes(), damaged)

    def test_an_editors_files_are_no_modules(self):
        (self.package / ".#late.py").symlink_to("nowhere")
        self.assertEqual(self.start(), 1)

    def test_it_goes_to_the_cache_where_the_package_is_to_stay_clean(self):
        self.start(PYTHONDONTWRITEBYTECODE="1")
        self.assertEqual(
            [each.parent for each in self.archives()], [self.folder / "cache/gdb-driver"]
        )

    def test_it_need_not_be_saved(self):
        shutil.copy(self.late, self.folder / "cache")
        self.assertEqual(self.start(PYTHONDONTWRITEBYTECODE="1"), 1)
        self.assertEqual(self.archives(), [])
