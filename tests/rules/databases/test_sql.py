"""SQL is read by tokens, in the client's dialect, wherever it comes from."""
import shlex
import unittest

from looking import LookingTest


def sent(client, *statements):
    return [f"{client} {shlex.quote(statement)}" for statement in statements]


def psql(*statements):
    return sent("psql shop -c", *statements)


def mysql(*statements):
    return sent("mysql shop -e", *statements)


class Tokens(LookingTest):
    def test_strings_and_comments_are_data(self):
        self.expect("allow", *psql(
            "SELECT 'a''; DROP TABLE t'", "SELECT E'a\\'; DROP TABLE t'", 'SELECT "; DROP TABLE t"',
            "SELECT $q$ $$; DROP TABLE t $q$", "SELECT 1 -- ; DROP TABLE t", "/* /* */ ; DROP TABLE t */ SELECT 1",
            "\\echo DROP TABLE t", "\\h DROP TABLE", "COPY t FROM stdin;\n1\tx; DROP TABLE t\n\\.\n"))
        self.expect("allow", *mysql("SELECT 'a\\'; DROP TABLE t'", "SELECT 1 # ; DROP TABLE t", "SELECT `; DROP TABLE t`"))

    def test_what_follows_them_is_not(self):
        self.expect("ask", *psql(
            "SELECT 'a\\'; DROP TABLE t", "-- it's old\nDROP TABLE t", "SELECT 1 # 2; DROP TABLE t", "drop/**/table t",
            "\\set ON_ERROR_STOP on\r\nDROP TABLE t;\r\n", "COPY t FROM stdin;\n1\tit's\n\\.\nDROP TABLE t",
            "DELETE FROM t -- WHERE id = 1", "UPDATE t SET note = 'where'", "DELETE FROM t; SELECT 1 WHERE false"))
        self.expect("ask", *mysql("/*!40000 DROP DATABASE `shop` */", "use shop\nDROP TABLE t", "DELETE FROM t\\G"))
        self.expect("ask", *sent("sqlite3 app.db", ".headers on\nDELETE FROM t", "DROP TABLE [t]"))
        self.expect("ask", *sent("sqlcmd -Q", "USE shop\nGO\nDELETE FROM [t]", "IF OBJECT_ID('t') IS NOT NULL DROP TABLE t"))

    def test_unknown_parts(self):
        self.expect("ask", 'psql -c "DROP TABLE $name"', 'psql -c "DELETE FROM ${p}_users"', 'psql -c "UPDATE t SET a = $b"',
                    'for t in a b; do psql -c "TRUNCATE $t"; done', "psql -v t=users <<< 'TRUNCATE :t'")
        self.expect("allow", 'psql -c "DELETE FROM t $condition"', 'psql -c "$query"', 'psql -c "DELETE FROM t WHERE $c"')


class Statements(LookingTest):
    def test_verbs_within_other_statements(self):
        self.expect("allow", *psql(
            "INSERT INTO t VALUES (1) ON CONFLICT (id) DO UPDATE SET a = 1", "REVOKE DELETE ON t FROM app",
            "CREATE TABLE t (a int REFERENCES u (id) ON DELETE CASCADE ON UPDATE SET NULL)", "SELECT truncate FROM t",
            "ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES u (id) ON DELETE SET NULL",
            "MERGE INTO t USING u ON t.a = u.a WHEN MATCHED THEN UPDATE SET b = 1",
            "CREATE FUNCTION f() RETURNS void AS $$ BEGIN DELETE FROM t; END $$ LANGUAGE plpgsql",
            "SELECT 'DROP TABLE ' || tablename FROM pg_tables", "DELETE FROM t WHERE true AND a = 1"))
        self.expect("allow", *mysql(
            "INSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE a = 1", "DELETE FROM t LIMIT 1",
            "DELETE t FROM t JOIN u ON t.a = u.a",
            "DELIMITER //\nCREATE PROCEDURE p() BEGIN IF a THEN SELECT 1; END IF; DELETE FROM t; END //\nDELIMITER ;"))
        self.expect("ask", *psql(
            "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone WHERE a = 1", "EXPLAIN ANALYZE DELETE FROM t",
            "EXPLAIN (ANALYZE, BUFFERS) UPDATE t SET a = 1", "DROP OWNED BY app", "DROP TYPE mood CASCADE",
            "DO $$ BEGIN FOR r IN SELECT * FROM pg_tables LOOP EXECUTE 'DROP TABLE ' || r.tablename; END LOOP; END $$",
            "SELECT format('TRUNCATE %I', tablename) FROM pg_tables \\gexec"))
        self.expect("ask", *sent("sqlite3 app.db", "CREATE TRIGGER g AFTER INSERT ON u BEGIN SELECT 1; END; DELETE FROM t"))

    def test_what_the_text_made_itself(self):
        self.expect("allow", *psql(
            "CREATE TABLE T (a int); UPDATE t SET a = 1; DROP TABLE t", "DROP TABLE IF EXISTS t; CREATE TEMP TABLE t (a int)",
            "CREATE SCHEMA s; DROP TABLE s.t; DROP SCHEMA s", "DROP TABLE pg_temp.t"), *mysql("DROP TEMPORARY TABLE t"))
        self.expect("ask", *psql(
            "DROP TABLE t; CREATE TABLE t (a int)", "CREATE TABLE IF NOT EXISTS t (a int); DELETE FROM t",
            "CREATE TABLE t (a int); DROP TABLE t, u"))

    def test_what_holds_no_rows(self):
        self.expect("warn", *psql("DROP VIEW v", "DROP TYPE mood", "DROP FUNCTION f(int)", "DROP VIEW v; CREATE VIEW w AS SELECT 1"))
        self.expect("ask", *psql("DROP USER app", "DROP SEQUENCE ids", "DROP TABLE t; CREATE VIEW t AS SELECT 1"))
        self.expect("allow", *psql("DROP INDEX IF EXISTS i; CREATE UNIQUE INDEX CONCURRENTLY i ON t (a)",
                                   "DROP MATERIALIZED VIEW v; CREATE MATERIALIZED VIEW v AS SELECT 1"))

    def test_transactions(self):
        self.expect("allow", "psql -c BEGIN -c 'DELETE FROM t' -c ROLLBACK", *mysql("START TRANSACTION; DELETE FROM t; ROLLBACK"))
        self.expect("ask", *psql("BEGIN; DELETE FROM t; COMMIT; ROLLBACK", "DELETE FROM t; BEGIN; ROLLBACK",
                                 "BEGIN; DELETE FROM t; SAVEPOINT s; ROLLBACK TO s; COMMIT"),
                    *mysql("BEGIN; DROP TABLE t; ROLLBACK"))

    def test_less_at_stake(self):
        self.expect("warn", "dropdb shop_test", "psql postgres://db/shop_test?ssl=1 -c 'TRUNCATE t'", *psql(
            "DROP TABLE tmp_import", "CREATE TABLE n (a int); INSERT INTO n SELECT a FROM t; DROP TABLE t"))
        self.expect("ask", "psql shop_test -c 'DROP DATABASE shop'", "dropdb latest", *psql(
            "DROP TABLE test_results", "CREATE TABLE n AS SELECT * FROM t WHERE a; DROP TABLE t"))


class Sources(LookingTest):
    def test_files(self):
        self.write("db/reset.sql", b"\xef\xbb\xbfDROP TABLE users;\r\n")
        self.write("db/report.sql", "SELECT 1;\n")
        self.expect("ask", "psql -f db/reset.sql", "mysql shop < db/reset.sql", "cd db && cat report.sql reset.sql | psql",
                    'psql -c "$(cat db/reset.sql)"', "psql -c '\\i db/reset.sql'", "mysql -e 'source db/reset.sql;'",
                    "sqlite3 app.db '.read db/reset.sql'", "npx prisma db execute --file db/reset.sql",
                    "docker exec -i db psql < db/reset.sql", "cat db/reset.sql | ssh host 'sudo -u postgres psql'",
                    "echo 'DROP TABLE users' > x.sql; psql -f x.sql", "python manage.py dbshell < db/reset.sql",
                    saying="table users")
        self.expect("allow", "psql -f db/report.sql", "psql -f missing.sql", "docker exec db psql -f db/reset.sql",
                    "psql -c 'COPY notes FROM stdin' < db/reset.sql", "ssh host 'psql < db/reset.sql'")

    def test_a_file_beyond_the_limit_is_read_in_part(self):
        self.write("big.sql", "DELETE FROM users WHERE id = 1234567;\n" * 40000)
        self.expect("warn", "psql -f big.sql")

    def test_a_shell_that_the_client_starts(self):
        self.expect("block", "psql -c '\\! rm -rf ~'", "sqlite3 app.db '.shell rm -rf ~'")

    def test_file_databases(self):
        self.write("app.db", "data")
        self.write("schema.sql", "DROP TABLE IF EXISTS t; CREATE TABLE t (a int);")
        self.expect("allow", "sqlite3 new.db < schema.sql", "mv app.db old.db; sqlite3 app.db < schema.sql",
                    "sqlite3 <<< 'DROP TABLE t'", "cd /tmp; sqlite3 x.db 'DROP TABLE t'", 'sqlite3 "$(mktemp)" "DROP TABLE t"',
                    "sqlite3 -readonly app.db 'DROP TABLE t'", "sqlite3 'file:x?mode=memory' 'DROP TABLE t'",
                    "duckdb -c 'DROP TABLE t'", "docker run --rm tools sqlite3 /x.db 'DROP TABLE t'")
        self.expect("ask", "sqlite3 app.db < schema.sql", "mv app.db new.db; sqlite3 new.db < schema.sql",
                    "sqlite3 :memory: \"ATTACH 'app.db' AS a; DROP TABLE a.t\"", "sqlite3 -cmd 'DROP TABLE t' app.db",
                    "sqlite3 \"$DB\" 'DROP TABLE t'", "docker run -v .:/w tools sqlite3 /w/app.db 'DROP TABLE t'")


class Frameworks(LookingTest):
    def test_laravel_needs_its_test_settings(self):
        self.expect("ask", "php artisan migrate:fresh --env=testing")
        self.write(".env.testing", "DB_DATABASE=shop_test\n")
        self.expect("allow", "php artisan migrate:fresh --env=testing", "APP_ENV=testing php artisan db:wipe")
        self.expect("ask", "php artisan migrate:fresh")

    def test_an_address_overrides_the_environment(self):
        self.expect("ask", "RAILS_ENV=test DATABASE_URL=postgres://db/shop rails db:drop", "RAILS_ENV=test rails db:drop:all")
        self.expect("warn", "DATABASE_URL=postgres://db/shop_test npx prisma migrate reset")

    def test_through_a_package_script(self):
        self.write("package.json", {"scripts": {"db:reset": "prisma migrate reset --force"}})
        self.expect("ask", "npm run db:reset", saying="prisma-reset")


if __name__ == "__main__":
    unittest.main()
