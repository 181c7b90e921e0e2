"""Unit tests of the parts of the plugin that need no gdb. `npm run test:plugin` runs them."""

import os
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parents[2] / "plugin"))


class Case(unittest.TestCase):
    """Gives each test a folder, which is also where the plugin keeps its files."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        own = mock.patch.dict(os.environ, XDG_RUNTIME_DIR=folder.name, XDG_STATE_HOME=folder.name)
        own.start()
        self.addCleanup(own.stop)

    def assert_refused(self, code, text, function, *arguments):
        from gdb_driver.base.errors import DriverError

        with self.assertRaises(DriverError) as caught:
            function(*arguments)
        self.assertEqual(caught.exception.code, code)
        self.assertIn(text, str(caught.exception))
        self.assertTrue(caught.exception.hint)
