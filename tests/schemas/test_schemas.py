"""The published schemas against real output, and against the configuration loader."""
import json
import re
import unittest

from jsonschema import Draft7Validator

from harness import ROOT, ProgramTest

BUILT_IN_ONLY = {"refine", "needs_trust", "needs_workspace", "describer"}
PUSH = "git push --force origin topic"


def schema(name):
    loaded = json.loads((ROOT / f"schemas/{name}.schema.json").read_text(encoding="utf-8"))
    Draft7Validator.check_schema(loaded)
    return loaded


def objects_in(value):
    if isinstance(value, dict):
        yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from objects_in(child)


def field_names(document):
    return {name for node in objects_in(document) for name in node.get("properties", ())}


def entry(**fields):
    return {"entries": {"mine": {"tier": "ask", "why": "w", "successor": "s", **fields}}}


class ReportSchemaTest(ProgramTest):
    def reports(self):
        script = self.write("push.sh", PUSH)
        for command in ["ls", f"sudo bash -c '{PUSH}'", "echo 'open", "bash push.sh", b"rm -rf / \xff"]:
            for front in ("check", "explain"):
                yield self.argvet(front, "--json", stdin=command).stdout
        yield self.argvet("explain", "--json", "--tree", stdin=PUSH).stdout
        yield self.argvet("scan", "--format", "json", script, "gone.sh").stdout
        baseline = self.write("old.jsonl", {"command": PUSH, "cwd": "/a", "verdict": "allow"})
        record = self.write("one.jsonl", {"id": 1, "command": PUSH, "cwd": "/a", "want": "stop", "rule": "git-push-force"})
        yield from self.argvet("batch", "--format", "jsonl", "--baseline", baseline, record, ROOT / "corpus").stdout.splitlines()

    def test_real_output_has_exactly_the_described_fields(self):
        # The published schema admits later fields. Today's output must not need that.
        closed = schema("report")
        for node in objects_in(closed):
            if "properties" in node:
                node["additionalProperties"] = False
        validator, seen = Draft7Validator(closed), set()
        for report in map(json.loads, self.reports()):
            validator.validate(report)
            seen.update(name for node in objects_in(report) for name in node)
        self.assertEqual(seen, field_names(closed))

    def test_a_damaged_report_is_invalid(self):
        report, validator = self.check(PUSH), Draft7Validator(schema("report"))
        for damage in [{"schema": 2}, {"verdict": "deny"}, {"findings": [{"rule": "x"}]},
                       {"findings": [report["findings"][0] | {"span": {"start": 0, "end": 1, "line": 0, "column": 1}}]}]:
            self.assertFalse(validator.is_valid(report | damage), damage)


class ConfigurationSchemaTest(ProgramTest):
    validator = Draft7Validator(schema("config"))

    def test_it_names_every_key_that_the_loader_takes(self):
        loader = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "src/rules/format").glob("*.cpp"))
        keys = {"".join(match) for match in re.findall(r'key [!=]= "([^"]+)"|"(\w+)", &Limits', loader)}
        specs = (ROOT / "src/programs/format/spec_reader.cpp").read_text(encoding="utf-8")
        keys |= {"".join(match) for match in re.findall(r'key == "([^"]+)"|\{"(\w+)", (?:&Syntax|\{)', specs)}
        self.assertEqual(keys - BUILT_IN_ONLY, field_names(self.validator.schema))

    def test_the_built_in_specs_are_valid(self):
        for path in (ROOT / "src/programs/specs").glob("*.json"):
            programs = json.loads(path.read_text(encoding="utf-8"))
            for node in objects_in(programs):
                node.pop("describer", None)
            self.validator.validate({"schema_version": 1, "programs": programs})

    def test_the_built_in_packs_are_valid(self):
        packs = sorted((ROOT / "src/rules/packs").glob("*/*.json"))
        self.assertTrue(packs)
        for path in packs:
            pack = json.loads(path.read_text(encoding="utf-8"))
            for rule in [pack, *pack["entries"].values()]:
                for key in BUILT_IN_ONLY:
                    rule.pop(key, None)
            self.validator.validate(pack)

    def test_it_agrees_with_the_loader(self):
        limits = self.validator.schema["properties"]["limits"]["properties"]
        good = [{}, {"$schema": "x", "disabled": True, "packs": {"git": False}, "test_files": ["*_test.go"]},
                {"limits": {name: limit["maximum"] for name, limit in limits.items()}},
                {"entries": {"git-push-force": {"tier": "off"}}},
                {"programs": {"a": "rm", "b": {"removes": "-o else operands[1:]", "recursive": "-r"}}},
                {"exceptions": [{"rule": "git-push-force", "argv": ["git", "push"], "path": "~/a", "reason": "r"}]},
                entry(scope="live", fixtures={"known_bad": ["a"]}, patterns=[{"command": "a|b", "after_cd": None}]),
                entry(pattern={"command": "a", "flag_values": [{"flag": "-X|--method", "values": ["DELETE"]}],
                               "arg_paths": [{"root": "repos", "segments": 3}], "subcommand2": ""})]
        bad = [{"schema_version": 2}, {"rules": {}}, {"packs": {"git": "off"}}, {"limits": {"steps": 0}},
               *({"limits": {name: limit["maximum"] + 1}} for name, limit in limits.items()),
               *({"programs": {"a": spec}} for spec in (1, {"removes": "all"}, {"describer": "git"}, {"value_flags": "e"})),
               {"exceptions": [{}]}, *({"exceptions": [{"rule": "git-push-force", **more}]}
                                       for more in ({"argv": []}, {"argv": "git"}, {"path": "$HOME"}, {"paths": "a"})),
               {"entries": {"git-push-force": {"tier": "deny"}}}, {"entries": {"a b": {}}},
               entry(pattern={"command": "a"}, refine="x"), entry(pattern={"command": "a"}, patterns=[]),
               entry(pattern={"command": "/bin/a"}), entry(pattern={"command": "a", "flags": ["force"]}),
               entry(pattern={"command": "a", "arg_paths": [{"root": "r"}]}), entry(pattern={"command": "a"}, why=" ")]
        for fields in good + bad:
            configuration = {"schema_version": 1} | fields
            loads = self.argvet("check", "--rules", self.write("c.json", configuration), "ls").returncode == 0
            self.assertEqual((self.validator.is_valid(configuration), loads), (fields in good,) * 2, fields)


if __name__ == "__main__":
    unittest.main()
