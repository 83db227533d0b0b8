import json
import re
import tomllib
from pathlib import Path

import pytest
from support import pdf_text

from mlrd_author import InputError, catalogue, solve
from mlrd_author.solving.inputs import read_fields
from mlrd_author.solving.solution import find_method
from mlrd_author.writers.text import document_text

METHODS = [method for topic in catalogue.topics().values() for method in topic.methods]
ODD_VALUES = [-1, 0, 2, "0.5", "x", "", [], [[]], {}, None, True, "1e30", r"\input{x} $5 & 50%"]


@pytest.mark.parametrize("method", METHODS)
def test_every_example_is_commented_and_solved_three_ways(cli, method):
    example = cli("solve", method, "--example").out
    assert "# " in example
    Path("input.toml").write_text(example)
    assert "WORKED SOLUTION" in cli("solve", method, "input.toml").out
    ran = cli("solve", method, "input.toml", "--json", "--pdf")
    assert json.loads(ran.out)["working"]
    assert "WORKED SOLUTION" in pdf_text(f"build/input-{method}.pdf")


def spoilt(value):
    """The value with one thing in it replaced, dropped or repeated, in every way."""
    yield from ODD_VALUES
    if isinstance(value, list) and value:
        yield from (value[1:], value[:1], value + value[:1], value[:1] * len(value))
        yield from ([first, *value[1:]] for first in spoilt(value[0]))
    if isinstance(value, dict):
        for key in list(value)[:12]:
            yield {name: entry for name, entry in value.items() if name != key}
            yield from (value | {key: entry} for entry in spoilt(value[key]))


@pytest.mark.parametrize("method", METHODS)
def test_spoilt_data_is_solved_or_refused_and_never_crashes(method):
    refused = 0
    for fields in spoilt(tomllib.loads(find_method(method)[0].example, parse_float=str)):
        try:
            if isinstance(fields, dict):
                solution = solve(method, fields)
                json.dumps(solution.as_json(), allow_nan=False)
                document_text(solution.document())
        except InputError:
            refused += 1
    assert refused


def test_decimals_are_read_exactly_in_every_format(cli):
    Path("a.json").write_text('{"a": [0.1, 0.2, 0.7], "b": ["0", "1/10", "10%"]}')
    Path("a.toml").write_text("A = [0.1, 0.2, 0.7]\r\nB = [0, 0.1, 0.1]")
    Path("a.csv").write_text("My scores;\nA;B\n0,1;0\n\n0,2;0,1\n0,7;0,1\n", "utf-8-sig")
    for name in ("a.json", "a.toml", "a.csv"):
        assert json.loads(cli("solve", "permutation-test", name, "--json").out)["mean_difference"] == "4/15"


def test_errors_name_the_field(cli):
    for text, words in (
        ('{"table": [[1, -2], [3, 4]]}', "table"),
        ('{"tabel": []}', "did you mean 'table'"),
        ("{", "not valid JSON"),
    ):
        Path("input.json").write_text(text)
        cli("solve", "cohen-kappa", "input.json").refused(words)
    cli("solve", "vitterbi", "input.json").refused("did you mean 'viterbi'")


TABLES = {
    "cohen-kappa": ",yes,no\nyes,20,5\nno,10,15",
    "cohen-kappa ratings": "item,Ann,Bo\nt1,yes,yes\nt2,yes,no\nt3,no,no\nt4,no,no",
    "fleiss-kappa": "item,yes,no\nt1,2,0\nt2,1,1\nt3,0,2\nt4,0,2",
    "bayes-net": "node,parents,p1,p2\nRain,,0.2,\nWet,Rain,0.9,0.1\nSlip,Wet,0.5,0.1",
    "k-means": "name,x,y\nA,0,1\nB,2,1.5\nC,9,4\ncentroid 1,0,1\ncentroid 2,2,1",
    "silhouette": "name,x,cluster\nA,0,p\nB,2,p\nC,10,q\nD,12.5,q",
    "cluster-agreement": "gold,cluster\ncat,1\ndog,1\ndog,2\ndog,2",
    "bayes-decision": "class,prior,likelihood,keep,scrap\nsound,0.8,0.1,0,10\ncracked,0.2,0.4,30,0",
    "roc": "label,score\n1,0.9\n0,0.7\n1,0.6\n0,0.2",
    "fisher-lda": "length,width,class\n1,2,wild\n2,4.5,wild\n3,3,wild\n5,3,farmed\n7,4,farmed\n6,1,farmed",
    "em": "value,frequency\n1.5,2\n2,3\n6,1\n7.5,4",
    "confusion-metrics": "gold,cat,dog\ncat,3,1\ndog,2,4",
    "confusion-metrics labels": "gold,predicted\ncat,cat\ndog,cat\ndog,dog",
    "sign-test": "item,A,B\nq1,0.5,0.4\nq2,0.3,0.35\nq3,0.9,0.1\nq4,0.8,0.6",
    "permutation-test": "difference\n1.5\n2\n-3\n4",
    "genetic-selection": "name,fitness\nA,1\nB,3\nC,4.5",
    "viterbi": "state,initial,F,L,h,t\nF,0.5,0.9,0.1,0.5,0.5\nL,0.5,0.2,0.8,0.9,0.1\nobservations,h,h,t,h,h",
    "hmm-estimate": "sequence,state,observation\n1,A,x\n1,B,y\n2,B,y\n2,A,x",
    "zipf-heaps": "word,count\nthe,60\nall,30\nof,20\ntotal,15",
    "svm": "x1,x2,label\n0,0,-1\n2,2.5,1\n3,4,1",
    "logistic-regression": "feature,weight,value\nage,0.5,3\ndose,-1,2\nb,0.25,",
    "naive-bayes": "class,text\nham,see you soon\nspam,win cash soon\nham,see me\n?,win soon",
    "naive-bayes counts": "word,ham,spam,test\n(documents),2,3,\nsee,2,1,1\nwin,0,3,1",
    "graph-measures": "source,target\nAl,Bo\nBo,Cy\nCy,Di",
    "girvan-newman": ",x,y,z\nx,0,1,0\ny,1,0,1\nz,0,1,0",
    "least-squares": "x1,x2,y\n1,1,3\n2,0,4.5\n3,2,5\n4,1,9",
    "mdp": "from,a,b\na,-,4\nb,2,1",
    "td-learning": "state,reward\nA,2\nB,4\nA,1.5",
}
SETTINGS = {
    "em": {"initial_a": 2, "initial_b": 6, "initial_variance": 1},
    "mdp": {"gamma": "0.5"},
    "td-learning": {"gamma": 1, "alpha": "0.5"},
}


def from_table(folder, name, text):
    (path := folder / "data.csv").write_text(text)
    method = name.split()[0]
    return solve(method, read_fields(find_method(method)[0], path) | SETTINGS.get(method, {})).as_json()


HABITS = {
    "semicolons": lambda rows: [";".join(row).replace(".", ",") for row in rows],
    "title and footnote": lambda rows: ["Results for week 3", "", *map(",".join, rows), "", "Source: my notebook"],
    "empty rows": lambda rows: [f",{','.join(row)}\n,," for row in rows],
    "totals": lambda rows: [*map(",".join, rows), "Total" + ",99" * (len(rows[0]) - 1)],
    "notes": lambda rows: [",".join([*row, "checked" if n else "Notes"]) for n, row in enumerate(rows)],
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", TABLES)
def test_a_table_as_people_save_it_gives_the_same_results(tmp_path, name, habit):
    rows = [line.split(",") for line in TABLES[name].splitlines()]
    if (name, habit) == ("permutation-test", "semicolons"):
        rows = [[*row, ""] for row in rows]
    lines = HABITS[habit](rows)
    if habit == "totals" and name in ("zipf-heaps", "naive-bayes counts"):
        lines[-1] = "Total,125" if name == "zipf-heaps" else "Total,2,4,2"
    clean, saved = (from_table(tmp_path, name, text) for text in (TABLES[name], "\n".join(lines)))
    assert saved["remarks"][0].startswith("The table was read as")
    assert saved | {"remarks": []} == clean | {"remarks": []}


@pytest.mark.parametrize(
    ("method", "text", "result", "value"),
    [
        ("cohen-kappa", ",Yes,No,Total\nno,10,15,25\nYES,20,5,25\nTotal,30,20,50", "kappa", "2/5"),
        ("cohen-kappa", "Ann,0,1,All\n0,20,5,25\n1,10,15,25\nAll,30,20,50", "kappa", "2/5"),
        ("cohen-kappa", "yes,no,Ann\n20,5,yes\n10,15,no", "kappa", "2/5"),
        ("cohen-kappa", ",good,average\ngood,20,5\naverage,10,15", "kappa", "2/5"),
        ("cohen-kappa", "Ann,Bo\nyes,Yes\nyes,no\nNO,no\nno,no\nno,n/a", "kappa", "1/2"),
        ("cohen-kappa", "Ann,Bo\n+,+\n+,-\n-,-\n-,-", "kappa", "1/2"),
        ("fleiss-kappa", "yes,no,Total\n2,0,2\n1,1,2\n0,2,2\n0,2,2", "kappa", "7/15"),
        ("confusion-metrics", "Actual,X,y\ny,0,4\nx,3,1", "recall", ["3/4", "1"]),
        ("sign-test", "B,Test ID,A\n1,7,2\n1,8,3\n5,9,4", "plus", 2),
        ("sign-test", "run,new,old\n1,2,1\n2,3,1\n3,4,5\nMean,3,2.33", "plus", 2),
        ("roc", "Score,id,Label\n0.9,1,1.0\n0.7,2,0.0\n0.6,3,1\n0.2,4,0", "auc", "3/4"),
        ("svm", ",Label,x,y\n0,-1,0,0\n1,1,2,2", "w", ["1/2", "1/2"]),
        ("logistic-regression", TABLES["logistic-regression"], "z", "-3/4"),
        ("logistic-regression", "feature,x,w\nintercept,,0.25\nage,3,0.5", "z", "7/4"),
        ("cluster-agreement", "Details,Values\ncluster,gold\n1,a\n1,b\n2,b", "purity", "2/3"),
        ("forward", "State,h,End,f,Initial\nF,1,0.25,0.75,1\nObservations,H,h", "probability", "3/16"),
        ("mdp", "from,a,b\nB,2,-\nA,-,4", "v", ["20/3", "16/3"]),
        ("graph-measures", "Target,Source,Type\nY,x,Directed\nz,y,directed", "in_degree", {"x": 0, "y": 1, "z": 1}),
    ],
)
def test_columns_and_rows_are_found_by_name(tmp_path, method, text, result, value):
    assert from_table(tmp_path, method, text)[result] == value


@pytest.mark.parametrize(
    ("method", "text", "message"),
    [
        ("sign-test", "Scores\n\nA,B\nn/a,1\n2,3\n4,5", "row 4, column 'A': 'n/a' is not a number; type"),
        ("sign-test", "1,2\n3,#REF!\n4,5", "row 2, column 2: '#REF!' is not a number"),
        ("sign-test", "A,B\n1,2\n3,\n4,5", "row 3, column 'B': an empty cell is not a number"),
        ("sign-test", "A;B\n1,234;2\n3;4", "row 2, column 'A': '1,234' cannot be read: 1,234 could be 1234 or"),
        ("sign-test", "old,new,newer\n5,2,3\n3,4,5", "head the right ones a, b"),
        ("sign-test", "id,A,B\n1,1,2\n2,3,4\nMean,2,3\nSD,1,1", "row 4: 'Mean' may be a summary"),
        ("permutation-test", "difference\nabout 2\n1\n3", "row 2, column 'difference': 'about 2'"),
        ("least-squares", "mass,age,y\n1 kg,2,3\n2 kg,1,5", "row 2, column 'mass': '1 kg'"),
        ("cohen-kappa", ",yes,no\nyes,20,5\nnay,10,15", "row 3, column 1: 'nay' heads no column"),
        ("cohen-kappa", ",yes,no\nno,10,1.5\nyes,20,5", "row 2, column 'no': '1.5' is not a count"),
        ("td-learning", "state,reward\nA,1\nB,\nC,2", "row 3, column 'reward': an empty cell leaves a move"),
        ("graph-measures", "from,to,weight\na,b,1\nb,c,3", "row 3, column 'weight': '3' is a weight"),
    ],
)
def test_a_doubtful_table_is_refused_by_row_and_value(tmp_path, method, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        from_table(tmp_path, method, text)


def test_the_first_remark_says_how_the_table_was_read(tmp_path):
    assert from_table(tmp_path, "sign-test", "Week 3\nfold,new,old\n1,2,1\n2,3,1\nTotal,5,2")["remarks"][0] == (
        "The table was read as 2 rows under the headings in row 2, with 'new' as system A; 'old' as system B. "
        "Left out: row 1 ('Week 3'), row 5 ('Total'), 'fold'."
    )


@pytest.mark.parametrize("name", TABLES)
def test_a_spoilt_table_is_solved_or_refused_and_never_crashes(tmp_path, name):
    rows = [line.split(",") for line in TABLES[name].splitlines()]
    tables = [
        rows[:1],
        rows[1:],
        rows[:2],
        [row[:1] for row in rows],
        [row[1:] for row in rows],
        zip(*rows, strict=False),
    ]
    for odd in ("", "Total", "notes", "id", "#REF!", "7"):
        for at in {0, len(rows[0]) - 1}:
            tables += [[*rows[:n], [*rows[n][:at], odd, *rows[n][at + 1 :]], *rows[n + 1 :]] for n in (0, 1)]
        tables += [[[odd], ["1"]], [[odd] * 2] * 3]
    refused = 0
    for table in tables:
        try:
            from_table(tmp_path, name, "\n".join(map(",".join, table)))
        except InputError:
            refused += 1
    assert refused
