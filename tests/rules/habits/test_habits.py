"""Ports from memory and long inline code. The ports lie below the range that systems hand out by themselves."""
import socket
import unittest

from harness import ProgramTest


class HabitTest(ProgramTest):
    def rules(self, command, *args, **options):
        return [finding["rule"] for finding in self.check(command, *args, **options)["findings"]]

    def passes(self, *commands):
        for command in commands:
            with self.subTest(command):
                self.assertEqual(self.rules(command), [])

    def blocks(self, *commands):
        for command in commands:
            with self.subTest(command):
                self.assertEqual(self.rules(command), [self.rule])

    def configure(self, **settings):
        self.write("../.config/argvet/config.json", {"schema_version": 1, **settings})


class Ports(HabitTest):
    rule = "port-unsourced"

    def setUp(self):
        super().setUp()
        self.git("init", "-q")
        self.write("src/app.py", "\nPORT = 28731\nID = 1295170\nRATE = 0.29517\n")
        self.write(".gitignore", "build/\n.env\n")
        self.git("add", ".")

    def test_addresses(self):
        self.blocks("curl http://localhost:29517/a?b=c", "curl localhost:29517", "curl 10.0.0.1:29517", "curl db:29517",
                    "curl 'http://[::1]:29517/'", "psql postgres://me:pw@db:29517/app", "tool --url=db.internal:29517",
                    "p=29517; curl localhost:$p", "curl localhost:{28731,29517}", 'curl "http://$HOST:29517/"',
                    "timeout 5 bash -c 'curl localhost:29517'", "API=http://localhost:29517 npm test",
                    "docker pull localhost:29517/app", "git clone ssh://git@host:29517/a",
                    "python3 -c 'import a; a.get(\"http://localhost:29517\")'", "lsof -i :29517; curl localhost:29517")

    def test_tracked_and_untracked_source_counts_and_ignored_output_does_not(self):
        self.write("new.yaml", "port: 27210\r\n")
        self.write(".env", "PORT=27211\n")
        self.write("build/out.js", "27300\n")
        self.passes("curl localhost:28731", "curl localhost:27210", "curl localhost:27211", "cd src && curl localhost:27210")
        self.blocks("curl localhost:27300", "curl localhost:2873")

    def test_the_source_of_a_project_that_the_line_enters(self):
        self.git("init", "-q", cwd=self.write("../api/main.go", "27210\n").parent)
        self.passes("cd ../api && curl localhost:27210")

    def test_test_files_are_no_source(self):
        for path in ["src/test_a.py", "a_test.go", "web/a.test.ts", "web/a.spec.js", "tests/a.py", "web/__tests__/a.js"]:
            self.write(path, "29517\n")
        self.write("fixtures/a.json", "27210\n")
        self.blocks("curl localhost:29517")
        self.configure(test_files=["fixtures"])
        self.passes("curl localhost:29517")
        self.blocks("curl localhost:27210")

    def test_ports_below_1024(self):
        self.passes("curl localhost:1023", "curl https://example.com:443/")
        self.blocks("curl localhost:1024")

    def test_a_port_that_the_same_line_opens(self):
        self.passes(*(f"{server} & curl localhost:29517" for server in [
            "python3 -m http.server 29517", "npm run dev -- --port=29517", "PORT=29517 node a.js", "nc -l 29517",
            "docker run -p 127.0.0.1:29517:80 app", "ssh -N -L 29517:db:5432 host", "php -S localhost:29517",
            "python manage.py runserver 127.0.0.1:29517", "gunicorn --bind=127.0.0.1:29517 app", "tool -p29517",
            "kubectl port-forward svc/a 29517:80", "node -e 'server.listen(29517)'",
            "echo 'listen(29517)' > a.js; node a.js"]))
        self.blocks("python3 -m http.server 29518 & curl localhost:29517")

    def test_the_default_port_of_a_server_that_the_line_starts(self):
        self.passes("python3 -m http.server & curl localhost:8000", "npx vite & curl localhost:5173",
                    "uv run flask --app a run & curl localhost:5000")
        self.blocks("hugo & curl localhost:1313", "hugo server --port 29517 & curl localhost:1313")

    def test_a_variable_alone_opens_no_port(self):
        self.blocks("export PORT=29517; curl localhost:$PORT")
        self.passes("export PORT=29517; npm start & curl localhost:$PORT")

    def test_keys_and_headers(self):
        self.passes("redis-cli get user:29517", "http example.com id:29517")
        self.blocks("redis-cli -u redis://db:29517 ping", "kafka-topics --bootstrap-server broker:29517 --list")

    def test_a_port_that_is_listening(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            command = f"curl localhost:{server.getsockname()[1]}"
            self.passes(command)
        self.blocks(command)

    def test_times(self):
        self.passes("date -d 12:3045", "tool --at 2026-01-01T10:2030", "tool --since updated:2026-01-01")

    def test_versions(self):
        self.passes("mvn dependency:get -Dartifact=org.example:lib:2024.1", "tool add com.example.app:2024.1")

    def test_file_and_line(self):
        self.write("Dockerfile.dev", "")
        self.passes("code -g app.py:29517", "vim src/app.py:29517:3", "code -g Makefile:2951", "vim Dockerfile.dev:2951")

    def test_image_tags(self):
        self.passes("docker pull ubuntu:2404", "docker run mcr.microsoft.com/mssql/server:2022", "docker build -t app:29517 .")

    def test_windows_paths(self):
        self.passes("tool 'C:\\29517\\a'", "tool C:29517")

    def test_commit_messages(self):
        self.passes("git commit -m localhost:29517", "git tag -m 'Use http://localhost:29517' v1",
                    "gh pr create --body http://localhost:29517", "hg commit -m http://localhost:29517")

    def test_here_document_bodies(self):
        self.passes("tool <<EOF\nhttp://localhost:29517\nEOF", "tool \"$(cat <<EOF\nSee http://localhost:29517\nEOF\n)\"")

    def test_searches_users_and_slices(self):
        self.passes("grep -r localhost:29517 .", "curl -u me:29517 https://example.com", "chown 2951:2951 a",
                    "curl https://me:29517@example.com", "jq '.[0:2951]' a", "curl localhost:70000")

    def test_the_refusal_offers_ports_one_digit_away(self):
        for port in ["28732", "27831", "2873"]:
            self.assertIn("28731 (src/app.py:2)", self.check(f"curl localhost:{port}")["findings"][0]["why"])
        self.assertNotIn("28731", self.check("curl localhost:28842")["findings"][0]["why"])

    def test_a_search_that_cannot_run_or_takes_too_long_warns(self):
        slow = self.write("../slow/git", "#!/bin/sh\nexec /bin/sleep 30\n")
        slow.chmod(0o755)
        for options in [{"env": {"PATH": ""}}, {"env": {"PATH": str(slow.parent)}}]:
            report = self.check("curl localhost:29517", **options)
            self.assertEqual((report["verdict"], report["findings"][0]["rule"]), ("warn", "port-search-failed"))

    def test_silent_without_a_workspace_or_the_pack(self):
        self.assertEqual(self.rules("curl localhost:29517", "--no-workspace"), [])
        self.configure(packs={"habits": False})
        self.passes("curl localhost:29517", f"python3 -c {'x' * 201}")


class InlineCode(HabitTest):
    rule = "inline-code-too-long"
    code = "x" * 201

    def test_each_interpreter_behind_any_launcher(self):
        self.blocks(*(f"{start} '{self.code}'" for start in [
            "python -c", "python3.12 -uc", "node --eval", "node -p", "perl -ne", "ruby -e", "php -r", "bun -e",
            "deno eval", "sudo env A=1 timeout 5 python3 -c", "uv run python -c", "ssh host python3 -c",
            "bundle exec rails runner", "python manage.py shell -c"]))
        self.blocks(f"perl -e {self.code[:101]} -e {self.code[101:]}", f'c={self.code}; python3 -c "$c"')

    def test_a_shell_string_is_read_as_commands(self):
        self.passes(*(f"{start} 'echo {self.code}'" for start in ["bash -c", "pwsh -Command", "cmd /c"]))

    def test_the_limit_counts_characters(self):
        self.passes(f"python3 -c {'x' * 200}", f"python3 -c '\"{'é' * 198}\"'")
        self.configure(limits={"inline_code_chars": 10})
        self.blocks(f"python3 -c {'x' * 11}")

    def test_other_long_arguments(self):
        self.passes(f"bash -c 'echo {self.code}'", f"python3 a.py -c {self.code}", f"python3 -c pass {self.code}",
                    f"awk '{self.code}'", f"sed s/a/{self.code}/", f"psql -c 'select {self.code}'")

    def test_prose_that_mentions_python_c(self):
        self.passes(f"git commit -m 'Stop python -c \"{self.code}\"'", f"echo python -c {self.code}")

    def test_here_document_bodies(self):
        self.passes(f"python3 - <<EOF\n{self.code}\nEOF", f"cat <<EOF\npython -c {self.code}\nEOF")

    def test_inline_code_next_to_a_here_document(self):
        self.blocks(f"python3 -c {self.code} <<EOF\ndata\nEOF", f"cat <<EOF\ndata\nEOF\nnode -e {self.code}")


if __name__ == "__main__":
    unittest.main()
