import subprocess

from gdb_driver.formats import anchors, annotation_file, elf, unwind

from . import Case

SOURCE = "int total = 1; static int twice(int n) { return 2 * n; } int main() { return twice(0); }"


def output(*command):
    return subprocess.check_output(command, text=True)


class Binaries(Case):
    """Checked against binutils."""

    def setUp(self):
        super().setUp()
        self.path = self.folder / "program"
        command = ["cc", "-xc", "-", "-Wl,--build-id=0x0123456789abcdef", "-o", self.path]
        subprocess.run(command, input=SOURCE, text=True, check=True)
        rows = [line.split() for line in output("nm", "-S", self.path).splitlines()]
        self.bounds = {row[3]: (int(row[0], 16), int(row[1], 16)) for row in rows if len(row) == 4}

    def test_symbols_and_build_id(self):
        binary = elf.Elf(str(self.path))
        functions = {each.name: each for each in binary.symbols(elf.FUNCTION_KINDS)}
        for name, is_global in [("main", True), ("twice", False)]:
            found = functions[name]
            self.assertEqual((found.address, found.size), self.bounds[name])
            self.assertEqual(found.is_global, is_global)
        self.assertNotIn("total", functions)
        self.assertIn("total", [each.name for each in binary.symbols(elf.DATA_KINDS)])
        self.assertEqual(binary.build_id(), "0123456789abcdef")

    def test_function_bounds_outlast_stripping(self):
        output("strip", self.path)
        bounds = list(unwind.function_bounds(elf.Elf(str(self.path))))
        self.assertIn(self.bounds["main"], bounds)
        self.assertIn(self.bounds["twice"], bounds)

    def test_a_bad_file_is_refused_with_the_cause(self):
        whole = self.path.read_bytes()
        for data, cause in [(whole[:-1], "cut short"), (b"#" * 99, "not an ELF")]:
            self.path.write_bytes(data)
            self.assertRaisesRegex(elf.ElfError, cause, elf.Elf, str(self.path))


class Annotations(Case):
    def setUp(self):
        super().setUp()
        annotation_file._folder.cache_clear()
        self.name(0x10, "parse")
        self.path = self.folder / "gdb-driver/annotations/abc.json"

    def name(self, offset, name):
        with annotation_file.editing("abc", "program") as notes:
            notes.names[offset] = name

    def test_edits_add_up(self):
        self.assertEqual(annotation_file.load("abc").names, {0x10: "parse"})
        self.name(0x20, "größe")
        self.assertEqual(annotation_file.load("abc").names, {0x10: "parse", 0x20: "größe"})
        self.assertEqual(annotation_file.load("other").names, {})

    def test_a_damaged_file_is_set_aside(self):
        self.path.write_text('{"version": 1, "names"')
        self.assertIn("damaged", annotation_file.load("abc").warning)
        self.name(0x20, "emit")
        (aside,) = self.path.parent.glob("*.damaged-*")
        self.assertEqual(aside.read_text(), '{"version": 1, "names"')
        self.assertEqual(annotation_file.load("abc").names, {0x20: "emit"})

    def test_a_newer_file_is_left_alone(self):
        self.path.write_text('{"version": 99}')
        self.assert_refused("io_error", "newer", self.name, 0x20, "emit")
        self.assertEqual(self.path.read_text(), '{"version": 99}')


def loop(name, *body):
    head = [f"bool {name}() {{", f"  start_{name}();", "  for (o = first; o; o = o->next) {"]
    return [*head, *body, "      return false;", "  }", f"  end_{name}();", "}"]


class Anchors(Case):
    def test_a_line_is_never_taken_for_a_lookalike_in_another_function(self):
        def found(line, *body):
            before = loop("a", "if (a)") + loop("b", "if (b)")
            after = loop("a", "if (a)") + [""] * 3 + list(body)
            old, new = (anchors.of_lines(map(str.encode, each)) for each in (before, after))
            return new.find(old.anchor_at(line), line)

        self.assertEqual(found(12, *loop("b", "if (b)")), 15)
        self.assertEqual(found(12, *loop("b", "// Why", "if (b && c)")), 15)
        self.assertIsNone(found(12, *loop("b")))
        self.assertIsNone(found(13, *(each for each in loop("b", "if (b)") if "false" not in each)))
