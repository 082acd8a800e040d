"""The database that a statement really acts on."""
import unittest

from looking import LookingTest


class NamedDatabase(LookingTest):
    def test_a_statement_leaves_the_test_database(self):
        self.expect("ask", "mysql app_test -e 'DROP TABLE shop.users'", "mysql app_test -e 'USE shop; TRUNCATE users'",
                    "printf 'use `shop`\\nDELETE FROM users' | mysql app_test", "psql app_test -c '\\c shop' -c 'DROP TABLE users'",
                    "sqlcmd -d app_test -Q 'DROP TABLE shop.dbo.users'", "PGDATABASE=app_test psql shop -c 'DROP TABLE users'",
                    "mongosh app_test --eval 'db.getSiblingDB(\"shop\").dropDatabase()'",
                    "mongosh --tlsCAFile app_test shop --eval 'db.dropDatabase()'",
                    "mongosh app_test --eval 'use shop' --eval 'db.users.drop()'",
                    "mongosh app_test --eval 'names.forEach(n => db.getSiblingDB(n).dropDatabase())'",
                    "mongosh shop --eval 'db.getSiblingDB(\"app_test\").a.find(); db.users.drop()'")

    def test_a_statement_stays_in_or_enters_it(self):
        self.expect("warn", "mysql shop -e 'DROP TABLE app_test.users'", "mysql -e 'USE app_test; TRUNCATE users'",
                    "psql app_test -c 'DROP TABLE public.users'", "psql -c '\\c app_test' -c 'DROP TABLE users'",
                    "psql 'host=db dbname=app_test user=app' -c 'DROP TABLE users'",
                    "export PGDATABASE=app_test; psql -c 'DROP TABLE users'",
                    "mongosh --eval 'db.getSiblingDB(\"app_test\").dropDatabase()'")

    def test_a_statement_names_production(self):
        self.expect("ask", "mysql -e 'INSERT INTO shop_production.users VALUES (1)'",
                    "psql -c '\\c shop_prod' -c 'UPDATE users SET a = 1 WHERE id = 7'", saying="named for production")
        self.expect("allow", "mysql -e 'INSERT INTO shop.users SELECT * FROM shop_production.users'")

    def test_a_password_is_not_shown(self):
        report = self.check("psql postgres://app:hunter2@db-prod/shop -c 'INSERT INTO a VALUES (1)'")
        self.assertIn("`db-prod/shop`", report["findings"][0]["why"])
        self.assertNotIn("hunter2", report["findings"][0]["why"])


if __name__ == "__main__":
    unittest.main()
