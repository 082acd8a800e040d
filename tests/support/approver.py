"""Talks to `argvet approve` as an MCP client does."""
import json
import re

from harness import ProgramTest


def request(identifier, method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": identifier, "method": method, "params": params}) + "\n"


def call(identifier, tool_input, tool="Bash"):
    return request(identifier, "tools/call", name="approve", arguments={"tool_name": tool, "input": tool_input})


def answer_in(reply):
    return json.loads(reply["result"]["content"][0]["text"])


def rules_in(answer):
    return re.findall(r"^argvet block \[([a-z-]+)\]", answer.get("message", ""), re.MULTILINE)


class ApproverTest(ProgramTest):
    def serve(self, stream, *args, directory=None):
        """The replies to a stream of messages."""
        done = self.argvet("approve", "--dir", directory or self.project, *args, stdin=stream)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return [json.loads(line) for line in done.stdout.split("\n")[:-1]]

    def answers(self, commands, *args, **options):
        stream = "".join(call(number, {"command": command}) for number, command in enumerate(commands))
        answers = [answer_in(reply) for reply in self.serve(stream, *args, **options)]
        self.assertEqual(len(answers), len(commands))
        return answers

    def assert_approved(self, *commands):
        for command, answer in zip(commands, self.answers(commands)):
            with self.subTest(command):
                self.assertEqual(answer["behavior"], "allow", answer)

    def assert_refused(self, rule, *commands):
        for command, answer in zip(commands, self.answers(commands)):
            with self.subTest(command):
                self.assertIn(rule, rules_in(answer), answer)
                self.assertIn("Instead: ", answer["message"])
