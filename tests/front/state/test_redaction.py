"""No credential reaches the log, the state folder or the HTML page, and all else stays."""
import json
import shlex
import unittest
from pathlib import Path

from hooking import BLOCKED, WARNED, HookTest

SPELLINGS = json.loads((Path(__file__).parent / "secret-spellings.json").read_text())
SECRET = "s3cr3tV4lue"
# Put together here, so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_" + SECRET * 3


class Redaction(HookTest):
    def logged(self, command):
        self.hook("claude", f"{WARNED}; {command}")
        return json.loads((self.state / "log.jsonl").read_text().splitlines()[-1])["command"].removeprefix(f"{WARNED}; ")

    def test_credentials_are_never_written(self):
        """`@` stands for the secret, and NUL for an at sign."""
        for command in [
                "API_TOKEN=@ make", "export DB_PASSWORD='@'", "PGPASSWORD=@ psql", "tool --password @", "tool --api-key=@",
                'curl -H "Authorization: Bearer @" x', "curl -H 'X-Api-Key: @' x", "curl -u me:@ x", "mysql -uroot -p@",
                "git clone https://me:@\0example.invalid/a", "curl 'x?access_token=@&a=b'",
                """curl -d '{"password": "@"}' x""", r'curl -d "{\"secret\":\"@\"}" x', "sshpass -p @ ssh x",
                "uv publish -t @", "poetry publish -p @", "hatch publish -a @",
                "docker login -p @", "redis-cli -a @", "aws configure set aws_secret_access_key @",
                "psql -c \"alter user a password '@'\"", "TOKEN=@ echo 'open", "curl --cookie id=@ x",
                "cat <<E\n-----BEGIN RSA PRIVATE" + " KEY-----\n@\n-----END RSA PRIVATE KEY-----\nE", f"echo {TOKEN}",
                f"rm -rf /srv/{TOKEN}", f"git push --force https://{TOKEN}\0example.invalid/a main"]:
            with self.subTest(command):
                self.assertIn("REDACTED", self.logged(command.replace("@", SECRET).replace("\0", "@")))
                self.assertNotIn(SECRET, (self.state / "log.jsonl").read_text().splitlines()[-1])

    def assert_nowhere(self, secret):
        self.assertEqual([path for path in self.state.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()], [])

    def test_each_spelling_alone_nested_and_beside_a_syntax_error(self):
        for spelling in SPELLINGS:
            command = spelling.replace("{VALUE}", SECRET)
            for text in (command, f"bash -c {shlex.quote(command)}", f"{command}\nif then", f"f() {{\n{command}\n}}"):
                with self.subTest(text):
                    self.assertNotIn(SECRET, self.logged(text))
        self.assert_nowhere(SECRET)

    def test_a_command_that_is_kept_with_a_save_has_none(self):
        self.git("init")
        self.write("notes.txt", "mine")
        self.hook("claude", f"echo {SECRET} | docker login --password-stdin; make")
        self.assertIn("echo REDACTED | docker", self.argvet("saves", "--json").stdout)
        self.assert_nowhere(SECRET)

    def test_the_page_has_none(self):
        commands = [f"{spelling.replace('{VALUE}', SECRET)}\n{BLOCKED}" for spelling in SPELLINGS]
        self.argvet("batch", self.write("in.jsonl", "".join(json.dumps({"command": each}) + "\n" for each in commands)), "--html", "page.html")
        page = (self.project / "page.html").read_text()
        self.assertEqual((SECRET in page, page.count("REDACTED") >= len(commands)), (False, True))

    def test_only_the_credential_goes(self):
        for command, expected in [
                ("mysql -proot -uroot", "mysql -pREDACTED -uroot"), ("A=1 TOKEN='a b' make all", "A=1 TOKEN='REDACTED' make all"),
                ("docker run -e 'DB_PASS=a b&c' app", "docker run -e 'DB_PASS=REDACTED' app"),
                ("sh -c 'TOKEN=abc make all'", "sh -c 'TOKEN=REDACTED make all'"), ("a # password=abc", "a # password=REDACTED"),
                ('TOKEN="a${B}c"', 'TOKEN="REDACTED${B}REDACTED"'), ("curl 'x?token=abc&a=b'", "curl 'x?token=REDACTED&a=b'"),
                ("P=hunter22; mysql -p$P", "P=REDACTED; mysql -p$P"), ("echo abc | sudo -S ls", "echo REDACTED | sudo -S ls"),
                ("echo SALT=q8Zr2LmX0vTb7NcW4yKe9PaUd3 >> .env", "echo SALT=REDACTED >> .env"),
                ("cat > e <<E\nA=1\nDB_PW=a&b\nB=2\nE", "cat > e <<E\nA=1\nDB_PW=REDACTED\nB=2\nE")]:
            self.assertEqual(self.logged(command), expected)

    def test_a_users_own_program_is_marked_in_its_spec(self):
        self.write("../.config/argvet/config.json", {"schema_version": 1, "programs": {"deploy": {"credentials": "-k"}}})
        self.hook("claude", f"deploy -k {SECRET} web; {BLOCKED}")
        self.assertEqual(self.log()[-1]["command"], f"deploy -k REDACTED web; {BLOCKED}")

    def test_a_finding_that_quotes_one_loses_it_too(self):
        self.hook("claude", f"cd $(mysql -p{SECRET * 9} -e x); rm -rf *")
        self.assertIn("mysql -pREDACTED", self.log()[-1]["findings"][0]["why"])
        self.assert_nowhere(SECRET)

    def test_nor_kept_with_a_warning_that_waits(self):
        self.hook("gemini", f"{WARNED} --token {SECRET}")
        self.assert_nowhere(SECRET)

    def test_everything_else_stays(self):
        for command in ['curl -H "Authorization: Bearer $TOKEN" x', "TOKEN=$(cat f) make", "mkdir -p a/b", "mysql -p db",
                        "grep -r token src", "git clone ssh://git@example.invalid/a", "ls sk-learn", "docker run -p 80:80 a",
                        "grep API_KEY .env", "TOKEN_FILE=a/b sort --key=2 f", "psql --no-password shop", "echo hello | docker exec -i a cat",
                        "curl http://localhost:80/a@b", "a --max-tokens 100", "echo PORT=8080 >> .env"]:
            self.assertEqual(self.logged(command), command)


if __name__ == "__main__":
    unittest.main()
