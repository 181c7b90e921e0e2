import json

from gdb_driver.wire import framing, schema

from . import Case


class Framing(Case):
    def test_lines_are_the_same_wherever_the_bytes_are_cut(self):
        data = '{"a":"é"}\n\n \r\n{"b":2}\r\nunfinished'.encode()
        for cut in range(len(data)):
            reader = framing.LineReader()
            lines = [*reader.feed(data[:cut]), *reader.feed(data[cut:])]
            self.assertEqual([framing.parse(line) for line in lines], [{"a": "é"}, {"b": 2}])

    def test_a_long_line_is_refused_once_and_the_next_is_read(self):
        reader, full = framing.LineReader(), b"x" * framing.MAX_LINE_BYTES
        self.assertEqual([len(line) for line in reader.feed(full + b"\n")], [len(full)])
        self.assertEqual(list(reader.feed(full + b"x")), [None])
        self.assertEqual(list(reader.feed(full + b"x\n{}\n")), [b"{}"])
        self.assert_refused("limit", "longer", framing.parse, None)

    def test_what_is_not_a_request_is_refused(self):
        for line, code, text in [
            (b"next", "parse_error", "not JSON"),
            (b'{"a":"\xff"}', "parse_error", "not JSON"),
            (b'{"a":NaN}', "parse_error", "finite"),
            (b'{"a":1e999}', "parse_error", "finite"),
            (b"[]", "invalid_request", "object"),
            (b'{"id":[]}', "invalid_request", "`id`"),
            (b"[" * 100_000, "limit", "deeper"),
        ]:
            with self.subTest(line[:20]):
                self.assert_refused(code, text, framing.parse, line)

    def test_brackets_in_a_string_are_not_nesting(self):
        message = {"text": '\\"' + "[{" * 100}
        self.assertEqual(framing.parse(json.dumps(message).encode()), message)


class Schema(Case):
    def test_defaults_are_filled_in_and_given_values_kept(self):
        params = schema.validate("backtrace", {"count": 3})
        self.assertEqual((params["start"], params["count"]), (0, 3))

    def test_a_mismatch_names_the_parameter(self):
        for method, params, text in [
            ("next", [], "params must be an object"),
            ("next", {"cuont": 1}, "cuont is not a parameter"),
            ("next", {"count": True}, "count must be an integer"),
            ("next", {"count": 0}, "count must be at least 1"),
            ("runTo", {}, "location is missing"),
            ("runTo", {"location": "main\n"}, "location must be a single line"),
            ("runTo", {"location": "a\0"}, "NUL"),
            ("runTo", {"location": "\ud800"}, "surrogate"),
        ]:
            with self.subTest(text):
                self.assert_refused("invalid_params", text, schema.validate, method, params)

    def test_every_keyword_of_the_generated_schemas_is_one_that_is_checked(self):
        checked = {"$ref", "$defs", "anyOf", "type", "enum", "items", "pattern", "default"}
        checked |= {"properties", "additionalProperties", "required", "minimum", "maximum"}
        checked |= {"minItems", "maxItems", "minLength", "maxLength"}

        def keywords(spec):
            # The names in a JSON object are strings in any case.
            is_trivial = spec.get("propertyNames") == {"type": "string"}
            yield from spec.keys() - ({"propertyNames"} if is_trivial else set())
            named = [*spec.get("properties", {}).values(), *spec.get("$defs", {}).values()]
            others = [spec.get("items"), spec.get("additionalProperties"), *spec.get("anyOf", [])]
            for inner in filter(None, named + others):
                yield from keywords(inner)

        for name, method in schema.METHODS.items():
            self.assertEqual(
                set(keywords(method["params"])) - checked - {"description"}, set(), name
            )
