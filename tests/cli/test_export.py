import csv
import io
import json

from harness import LIGHT, CommandTest, sets

ODD_NAME = '=cmd|"a",b;</script>\nü\x1b[2J'


class ExportTest(CommandTest):
    def csv(self, *words):
        return list(csv.reader(io.StringIO(self.brokersim("export", *words).stdout)))

    def test_every_table_and_view_comes_out_as_it_is_stored(self):
        self.brokersim("compare", "light.cfg", *sets("linger.ms=50"), "--replications", "1")
        for table, in self.query("SELECT name FROM sqlite_master "
                                 "WHERE type <> 'index' AND name NOT LIKE 'sqlite%'"):
            columns = [name for name, in self.query("SELECT name FROM pragma_table_info(?)", table)]
            stored = [[float(f"{cell:.15g}") if isinstance(cell, float) else cell for cell in row]
                      for row in self.query(f"SELECT * FROM {table}")]
            self.assertEqual(self.json("export", table),
                             [dict(zip(columns, row)) for row in stored], table)
            texts = [["" if cell is None else cell if isinstance(cell, str) else f"{cell:.15g}"
                      for cell in row] for row in stored]
            self.assertEqual([[cell.removeprefix("'") for cell in row] for row in self.csv(table)],
                             [columns, *texts], table)

    def test_runs_can_be_chosen(self):
        self.brokersim("run", "light.cfg", "--replications", "3")
        self.brokersim("compare", "light.cfg", *sets("linger.ms=50"), "--replications", "1")
        self.assertEqual([row[0] for row in self.csv("run_summary", "5", "1-2", "2")],
                         ["run_id", "1", "2", "5"])
        self.assertEqual([row[1] for row in self.csv("experiments", "4")], ["command", "compare"])
        self.assertEqual(self.csv("metrics", "1"), self.csv("metrics"))

    def test_a_name_stays_text(self):
        self.write("odd.cfg", LIGHT.replace('"light"', r'"=cmd|\"a\",b;</script>\nü\x1b[2J"'))
        self.brokersim("run", "odd.cfg")
        self.assertEqual(self.csv("runs")[1][1], "'" + ODD_NAME.replace("\x1b", "\\x1b"))
        self.assertEqual(self.json("export", "runs")[0]["name"], ODD_NAME)
        self.assertNotIn("\x1b", self.brokersim("export", "runs", "--json").stdout)

    def test_formulas_become_text_and_numbers_do_not(self):
        self.brokersim("run", "light.cfg")
        cells = {"=1+1": "'=1+1", "+A1": "'+A1", "-1+A1": "'-1+A1", "@SUM(A1)": "'@SUM(A1)",
                 "\t=1": "'\t=1", "-1\n": "'-1\n", "a;=1": '"a;=1"', "-1": "-1", "-2.5": "-2.5",
                 -3: "-3", -1e-7: "-1e-07", 2 ** 62 + 1: str(2 ** 62 + 1), "a-b": "a-b"}
        self.query('CREATE TABLE "my ""notes" ("=x")')
        for cell in cells:
            self.query('INSERT INTO "my ""notes" VALUES (?)', cell)
        lines = [f'"{text}"' if set(text) & set("\t\n") else text for text in cells.values()]
        self.assertEqual(self.brokersim("export", 'my "notes').stdout,
                         "\n".join(["'=x", *lines, ""]))

    def test_a_file_has_the_format_of_its_ending_and_is_not_replaced_unasked(self):
        self.brokersim("run", "light.cfg")
        self.brokersim("export", "runs", "-o", "runs.JSON")
        self.assertIn("--force", self.brokersim("export", "summary", "-o", "runs.JSON",
                                                status=2).stderr)
        self.assertEqual(json.loads((self.folder / "runs.JSON").read_text())[0]["name"], "light")
        self.brokersim("export", "runs", "-o", "runs.JSON", "--force", "--format", "csv")
        self.assertTrue((self.folder / "runs.JSON").read_text().startswith("run_id,"))
        self.assertIn("/dev/full", self.brokersim("export", "summary", "-o", "/dev/full", "--force",
                                                  status=1).stderr)

    def test_bad_input_names_the_fix_and_writes_nothing(self):
        self.assertIn("brokersim run", self.brokersim("export", "runs", status=2).stderr)
        self.assertFalse(self.database.exists())
        self.brokersim("run", "light.cfg")
        before = self.database.read_bytes()
        for words, hint in {
            "-o x.csv": "broker_ticks", "sumary -o x.csv": '"summary"',
            "openmetrics": "--format openmetrics", "runs 1-2 -o x.csv": "no run 2",
            "runs 2-1": "range", "runs --format xml": "csv, json",
            "runs --start 2026-01-01": "--format",
            "runs --json --format csv": "one of them", "summary -o x.om": "not a run",
            "-o x.om --start noon": "2026-03-01T14:00Z", "-o x.om --label a-b=c": "NAME=VALUE",
            "-o x.om --label topic=c": "already", "runs -o brokersim.db --force": "database",
        }.items():
            done = self.brokersim("export", *words.split(), status=2)
            self.assertIn(hint, done.stderr)
            self.assertEqual(done.stdout, "")
        self.assertEqual(list(self.folder.glob("x.*")), [])
        self.assertEqual(self.database.read_bytes(), before)
