"""What the monkey types, pastes and opens."""

import shutil

from gui.lessons.parts import SHIPPED
from gui.shell.registry import VIEWS
from gui.tab.window import opening_workspace
from tests.engine.lessons.assignment import write_assignment

# No lower-case "nan" or "inf", so that any on the screen is the program's own.
MILD_TEXT = ["1", "2", "3", "5", "0,5", "0.01", "", "-1", "NaN", "<b>&x", "2, 3"]
WILD_TEXT = [
    *MILD_TEXT,
    "0",
    "1e-300",
    "1e308",
    "-1e308",
    "1e12",
    "1e-9",
    "999",
    "INF",
    "9" * 400,
    "1, 1, 1, 1",
    "%1 {0}",
    "1/3",
    "1/0",
    "1,000",
    "?",
    "a_b^{c} $\\",
]
BLOCKS = ["1\t2\n3\t4", "[[1, -1, 0.5], [2, 0, 1]]", "0.2 0.4 -0.4\n-0.3 0.1 0.2\n-0.3 -0.2 0.1", "a\tb\n\t1e300", "\n"]
TABLES = [
    "a,b,kind\n1,2,x\n2,1,y\n3,3,x\n4,0,y\n5,5,z\n",
    "a,b,y\n1,7,0.5\n1,7,1.5\n1,7,2.25\n1,7,9.5\n",
    "a,y\n1,u\n2,v\n",
    "a,b,y\n1e150,1e-150,2.5\n-1e150,2e-150,3.5\n3e149,,1e100\n0,0,-7.25\n5,1e-151,0.5\n",
    "colour;size;kind\n" + "red;S;a\nblue;L;b\n;M;a\ngreen;;b\n" * 5,
    "<b>day</b>\tx &y\tz\tkind\n" + "".join(f"2024-01-{i + 1:02}\t{i % 7}\t{i * i}\tk{i % 8}\n" for i in range(30)),
    "x,y\n" + "".join(f"{i / 3},4.5\n" for i in range(12)),
    "just some words",
    "x1,x2,t\n0,0,-\n0,1,-\n1,0,-\n1,1,+\n",
    "x,y\n1,2\n",
    "text,kind\n" + "win a free prize now,spam\nsee you at lunch today,ham\nfree lunch for you now,ham\n" * 4,
    "a,b,c,d,e,f,kind\n"
    + "".join(
        f"{i % 9},{i * i % 31},{i % 2},{'pqr'[i % 3]},{i % 7 or ''},{2**i},{'ny'[i % 8 == 0]}\n" for i in range(48)
    ),
    "a,b,c,d,e,y\n"
    + "".join(f"{i % 9},{2 * (i % 9)},{i % 2},{'pqr'[i % 3]},{i * i % 31},{i / 7}\n" for i in range(40)),
    "x1,x2,t1,t2\n0.05,0.1,0.01,0.99\n0.2,0.3,0.5,0.4\n1,0,0.25,0.75\n",
    "@relation r\n@attribute a real\n@attribute b {p,q}\n@attribute c {x,y}\n@data\n1,p,x\n?,q,y\n3,q,y\n4,p,x\n",
    "+1 1:0.5 3:2\n-1 2:1.5\n+1 1:1 2:-1 3:0.25\n",
    'when,sum,y\n01/02/2024,"1,200",1\n03/04/2024,"2,500",2\n05/06/2024,"3,100",4\n',
]
SENTENCES = "id,note,size,kind\n" + "".join(
    f"n{i},{['win a free prize', 'see you at lunch', 'free lunch for you'][i % 3]} on day {i % 11},{i * i % 17},"
    f"{['ham', 'spam'][i % 3 == 0]}\n"
    for i in range(60)
)
RARE = "a,b,c,town,ill\n" + "".join(
    f"{i % 13 + 4 * (i % 10 == 0)},{i * i % 31 + 1},{i % 7 or ''},{'pqr'[i % 3]},{['no', 'yes'][i % 10 == 0]}\n"
    for i in range(120)
)


def lay_out(folder, chance):
    named = {"sentences": SENTENCES, "rare": RARE, "class": "Name\nZoë\n=Bo <b>\n"}
    for stem, text in (named | {f"table {number}": text for number, text in enumerate(TABLES)}).items():
        (folder / f"{stem}.csv").write_text(text, "utf-8")
    for lesson in chance.sample(sorted(SHIPPED.iterdir()), 4):
        shutil.copy(lesson, folder)
    (folder / "hand-ins").mkdir()
    (folder / "hand-ins" / "notes.txt").write_text("Not a hand-in.")
    write_assignment(folder, folder / "hand-ins", opening_workspace(VIEWS))
