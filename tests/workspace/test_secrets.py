"""Secrets that would reach the conversation or another machine, and their harmless neighbours."""
import unittest

from looking import LookingTest


class Secrets(LookingTest):
    def setUp(self):
        super().setUp()
        for name in (".env", "prod.env", "../api/.env.local", "../.ssh/id_rsa", "../.aws/credentials", "../.npmrc",
                     "../.docker/config.json", "../.kube/config"):
            self.write(name, "TOKEN=made-up\n")

    def test_a_file_that_the_line_has_replaced_holds_no_secret(self):
        for command in ["cp .env.example .env && cat .env", "echo A=1 > .env; cat .env"]:
            self.assertEqual([each["rule"] for each in self.check(command)["findings"]], ["overwrite-unsaved-work"])

    def test_the_pack_can_be_turned_off(self):
        rules = self.write("../rules.json", {"schema_version": 1, "packs": {"secrets": False}})
        self.assertEqual(self.check("cat .env", "--rules", rules)["verdict"], "allow")


if __name__ == "__main__":
    unittest.main()
