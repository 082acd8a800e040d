"""A database is one thing: SQLite under a busy writer, and a real Postgres."""
import contextlib
import os
import shutil
import sqlite3
import subprocess
import tempfile
import unittest
from pathlib import Path

from saving import SavingTest, lines

# Each transaction adds two rows that sum to nothing.
WRITER = """
import select, sqlite3, sys, time
database = sqlite3.connect("dev.db", timeout=60)
database.executescript("PRAGMA journal_mode = %s; PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = 20; CREATE TABLE t(n, filler)")
for n in range(1, 10**6):
    with database:
        for value in (n, -n):
            database.execute("INSERT INTO t VALUES(?, randomblob(500))", [value])
    if n == 50: print()
    if select.select([sys.stdin], [], [], 0.001)[0]: break
"""
POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)


class Sqlite(SavingTest):
    def sql(self, *statements):
        with contextlib.closing(sqlite3.connect(self.project / "dev.db", isolation_level=None)) as database:
            return [row for statement in statements for row in database.execute(statement)]

    def test_it_is_saved_whole_under_a_busy_writer_and_never_written_under_one(self):
        for mode in ("WAL", "DELETE"):
            with self.subTest(mode):
                self.setUp()
                writer = self.hold(WRITER % mode)
                self.lose("notes")
                self.assertEqual(self.undo().splitlines()[1:], ["  restored notes"])
                self.assertIn(f"(process {writer.pid})", self.undo("dev.db", status=1))
                with self.call():
                    writer.kill()
                    writer.communicate()
                    self.remove(*(path.name for path in self.project.glob("dev.db*")))
                self.undo()
                self.assertEqual(self.sql("PRAGMA integrity_check", "SELECT sum(n), count(*) >= 100 FROM t"), [("ok",), (0, 1)])

    def test_one_that_has_moved_on_is_replaced_only_by_name(self):
        self.sql("CREATE TABLE t(n)", "INSERT INTO t VALUES(1), (2), (3)")
        with self.call():
            self.sql("DELETE FROM t")
        self.assertIn("dev.db", self.said)
        self.sql("INSERT INTO t VALUES(9)")
        self.assertIn("name it", self.undo(status=1))
        self.assertEqual(self.sql("SELECT n FROM t"), [(9,)])
        self.undo("dev.db")
        self.assertEqual(self.sql("SELECT count(*) FROM t"), [(3,)])
        self.redo()
        self.assertEqual(self.sql("SELECT n FROM t"), [(9,)])

    def test_one_that_a_call_removes_by_name_and_makes_anew(self):
        self.sql("CREATE TABLE t(n)", "INSERT INTO t VALUES('by hand')")
        with self.call("rm dev.db && frobnicate"):
            self.remove("dev.db")
            self.sql("CREATE TABLE t(n)", "INSERT INTO t VALUES('seed')")
        self.undo()
        self.assertEqual(self.sql("SELECT n FROM t"), [("by hand",)])

    def change(self, name, script):
        with contextlib.closing(sqlite3.connect(self.project / name)) as database:
            database.executescript(script)

    def test_a_dropped_column_is_a_loss_and_a_renamed_table_is_none(self):
        self.change("app.db", "CREATE TABLE t(id, body); INSERT INTO t VALUES (1, 'essay')")
        for script, is_loss in (("RENAME TO u", False), ("ADD COLUMN more", False), ("DROP COLUMN body", True)):
            with self.call():
                self.change("app.db", f"ALTER TABLE {'t' if script.startswith('RENAME') else 'u'} {script}")
            self.assertEqual("app.db" in self.said, is_loss, script)

    def test_the_log_of_a_committed_one(self):
        self.change("seed.sqlite", "PRAGMA journal_mode=wal; CREATE TABLE t(n)")
        self.commit()
        self.hold("import os, sqlite3; c = sqlite3.connect('seed.sqlite', isolation_level=None); c.execute('INSERT INTO t VALUES (7)'); os._exit(0)").communicate()
        with self.call():
            self.remove("seed.sqlite-wal", "seed.sqlite-shm")
        self.undo()
        with contextlib.closing(sqlite3.connect(self.project / "seed.sqlite")) as database:
            self.assertEqual(database.execute("SELECT n FROM t").fetchall(), [(7,)])

    def test_forty_changes_of_one_row_take_little_room(self):
        self.sql("CREATE TABLE t(filler)", "WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n WHERE i < 20000) "
                 "INSERT INTO t SELECT randomblob(1000) FROM n")
        for n in range(40):
            with self.call():
                self.sql(f"UPDATE t SET filler = randomblob(1000) WHERE rowid = {n * 499 + 1}")
            self.assertEqual(self.said, "")
        self.assertLess(sum(path.stat().st_size for path in self.store.rglob("*")), 3 * (self.project / "dev.db").stat().st_size)
        self.assertIn("would restore dev.db", self.undo(1, "--dry-run"))


@unittest.skipUnless(POSTGRES, "needs Debian's postgresql")
class Postgres(SavingTest):
    """The server listens only on a socket in a scratch folder. It refuses to run as root, so it is shown another user id."""

    def postgres(self, program, *args):
        launcher = ["unshare", "--map-user=1000", "--map-group=1000"] if os.getuid() == 0 else []
        if launcher and (not shutil.which("unshare") or subprocess.run([*launcher, "true"], capture_output=True).returncode):
            self.skipTest("needs a user namespace")
        return subprocess.run([*launcher, POSTGRES / program, *args], cwd=self.project, env=self.env, check=True, text=True,
                              capture_output=True).stdout

    def start(self):
        self.postgres("pg_ctl", "-D", "data/pg", "-l", self.home / "log", "-o", f"-k {self.sockets} -h '' -F", "-w", "start")
        self.addCleanup(self.stop)

    def stop(self):
        if self.exists("data/pg/postmaster.pid") == [True]:
            self.postgres("pg_ctl", "-D", "data/pg", "-m", "fast", "-w", "stop")

    def sql(self, statement):
        return self.postgres("psql", "-h", self.sockets, "-U", "dev", "-Atc", statement, "postgres").strip()

    def test_a_running_server_is_left_alone_and_its_folder_comes_back_whole(self):
        self.sockets = self.enterContext(tempfile.TemporaryDirectory())
        self.postgres("initdb", "-D", "data/pg", "-U", "dev", "--no-sync", "--wal-segsize=1")
        self.start()
        self.sql("CREATE TABLE t AS SELECT generate_series(1, 108) n")
        self.write("notes", lines("notes"))
        with self.call():
            self.remove("notes")
            self.sql("INSERT INTO t SELECT generate_series(109, 2000); CHECKPOINT")
        self.assertEqual(self.undo().splitlines()[1:], ["  restored notes"])
        self.assertIn("has it open for writing", self.undo("data/pg", status=1))
        self.assertEqual(self.sql("SELECT count(*) FROM t"), "2000")
        self.stop()
        with self.call():
            self.remove("data")
        self.assertIn("data/pg/", self.said)
        self.undo()
        self.start()
        self.assertEqual(self.sql("SELECT count(*), sum(n) FROM t"), "2000|2001000")


if __name__ == "__main__":
    unittest.main()
