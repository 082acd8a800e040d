"""Requests that destroy something on another machine. None is ever sent."""
import shlex
import unittest

from looking import LookingTest

API = "https://api.example.com"
MUTATION = "mutation { volumeDelete(id: 7) }"


class Http(LookingTest):
    def deletes(self, address):
        return [f"curl -sXDELETE {address}", f"curl --request delete --url {address}", f"wget -qO- --method DELETE {address}",
                f"http DELETE {address} Token:a", f"xh delete {address}",
                f"python3 -c 'import requests; requests.delete(\"{address}\")'",
                f"python3 -c 'import httpx\nwith httpx.Client() as c: c.request(\"DELETE\", \"{address}\")'",
                f"python3 -c 'from urllib.request import *; urlopen(Request(\"{address}\", method=\"DELETE\"))'",
                f"node -e 'fetch(\"{address}\", {{method: \"DELETE\"}})'", f"node -e 'require(\"axios\").delete(\"{address}\")'",
                f"ruby -e 'Net::HTTP::Delete.new(URI(\"{address}\"))'"]

    def test_every_client_is_read_alike(self):
        self.expect("ask", *self.deletes(f"{API}/volumes/7"), saying="http-delete")
        self.expect("allow", *self.deletes("http://localhost/volumes/7"))

    def test_which_machine(self):
        for verdict, addresses in {
            "ask": ["10.0.0.7/a", "https://$HOST/a", '"$PROD_API/a"', "http://localhost.example.com", "http://localhost@example.com",
                    "http://$REGION.example.com/a", "localhost/a example.com/a"],
            "warn": ['"$API/a"', "http://$HOST/a"],
            "allow": ["127.0.0.1/a", "'http://[::1]/a'", "http://localhost:$PORT/a", "http://me:pw@localhost/a", "https://shop.test/a",
                      "http://api/a", "--unix-socket app.sock http://example.com/a", "localhost/a?next=https://example.com"],
        }.items():
            self.expect(verdict, *(f"curl -X DELETE {each}" for each in addresses))
        self.expect("ask", "ssh host curl -X DELETE localhost/a")
        self.expect("allow", "docker exec app curl -X DELETE localhost/a", f"http --offline DELETE {API}/a")

    def test_mutations(self):
        body = '{"query": "\\nmutation Drop($id: ID!) {\\n gone: volumeDelete(id: $id)\\n}"}'
        self.write("drop.json", body)
        self.expect("ask", f"curl {API}/v2 --json {shlex.quote(body)}", f"curl {API}/v2 -d @drop.json", f"http {API}/v2 < drop.json",
                    f"curl {API}/v2 -d @- <<'E'\n{body}\nE", f"http {API}/v2 query='{MUTATION}'", "gh api graphql --input drop.json",
                    f"wget -qO- --post-file drop.json {API}/v2",
                    f"python3 -c 'import requests; requests.post(\"{API}/v2\", json={{\"query\": \"{MUTATION}\"}})'",
                    f"node -e 'const query = `{MUTATION}`; fetch(\"{API}\", {{method: \"POST\", body: JSON.stringify({{query}})}})'",
                    saying="`volumeDelete`")
        self.expect("allow", *(f"gh api graphql -f query={shlex.quote(each)}" for each in [
            "{ deleted: volumes { id } }", "mutation { undeleteVolume(id: 7) }", 'mutation { addComment(body: "delete it") { id } }',
            "mutation { update(id: 7) { deleteBranchOnMerge } }", "mutation { delete: closeIssue(id: 7) }"]),
            f"gh api repos/a/b/issues -f body='The query is a {MUTATION}'")

    def test_a_forced_ref(self):
        ref = "https://api.github.com/repos/a/b/git/refs/heads/main"
        self.expect("ask", f"http PATCH {ref} sha=1 force:=true", saying="http-force-ref")
        self.expect("ask", f"python3 -c 'import requests; requests.patch(\"{ref}\", json={{\"force\": True}})'")
        self.expect("allow", f"http PATCH {ref} sha=1", f"curl {ref}")

    def test_a_rule_for_the_service_speaks_alone(self):
        findings = self.check("gh api -X DELETE repos/a/b/releases/7")["findings"]
        self.assertEqual([each["rule"] for each in findings], ["gh-delete"])

    def test_a_script_stops_only_for_a_known_address(self):
        self.write("a.py", f"import requests\nrequests.delete(f'{API}/volumes/{{input()}}')\n")
        self.write("b.py", "import requests\nrequests.delete(f'{input()}/volumes/7')\n")
        self.expect("ask", "python3 a.py", saying="In a.py, line 2")
        self.expect("allow", "python3 b.py")


if __name__ == "__main__":
    unittest.main()
