"""A class is graded, marked in the report in each browser, and graded again with the saved CSV."""

import base64
import io
import json
import shutil
from copy import deepcopy

import pytest
from matplotlib.image import imsave
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from selenium.webdriver import Keys

pytestmark = pytest.mark.slow

STUDY = """## Prediction

More planning hurts once $p > 0.2$, since $Q \\leftarrow Q + \\alpha \\delta$ repeats one draw.

| Slip | Best $n$ |
|---|--:|
| 0.3 | 5 |

<script>window.ran = 1</script> <img src=x onerror="window.ran = 1">"""
SETTINGS = "[assignments.dyna]\ndue = '2027-03-01T12:00Z'\nlate_percent_per_day = 10\n"
STAFF = "student,item,score\ns002,days late,2\ns003,q_planning,0\n"


@pytest.fixture(scope="module")
def first_run(shared_course, dyna_notebook, run_rlgrade, tmp_path_factory):
    """s004 hands in a PDF, s005's code never ends, and s006's notebook is cut short."""
    course = shutil.copytree(shared_course, tmp_path_factory.mktemp("marking"), dirs_exist_ok=True)
    settings = course / "course.toml"
    settings.write_text(settings.read_text().replace("[assignments.dyna]\n", SETTINGS))
    (course / "staff/dyna").mkdir(parents=True)
    (course / "staff/dyna/first.csv").write_text(STAFF)
    solution = (course / "solutions/dyna.py").read_text()
    for number in range(1, 7):
        (folder := course / f"class/s00{number}").mkdir(parents=True)
        notebook = deepcopy(dyna_notebook)
        cells = notebook["cells"]
        at = next(n for n, cell in enumerate(cells) if "Start of answer" in cell["source"])
        imsave(png := io.BytesIO(), [range(10 * number)], format="png")
        plot = new_output("display_data", {"image/png": base64.b64encode(png.getvalue()).decode()})
        code = new_code_cell("study()", outputs=[new_output("stream", text="mean 0.42"), plot])
        if number == 4:
            (folder / "study.pdf").write_bytes(b"%PDF-1.4 study")
        else:
            cells[at + 1 : at + 3] = new_markdown_cell(STUDY), code, new_markdown_cell("The end.")
        loop = "\ndef model_update(*arguments):\n    while True:\n        pass\n"
        cells.insert(at - 1, new_code_cell(solution + (loop if number == 5 else "")))
        (folder / "dyna.ipynb").write_text(json.dumps(notebook)[: 999 if number == 6 else None])
    done = run_rlgrade("grade", "dyna", "class", "--out", "out", cwd=course)
    assert done.returncode == 0, done.stderr
    return course


@pytest.fixture
def course(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "course")


@pytest.fixture
def grade(course, run_rlgrade):
    def run():
        done = run_rlgrade("grade", "dyna", "class", "--out", "out", cwd=course)
        assert done.returncode == 0, done.stderr
        return {path.stem: json.loads(path.read_text()) for path in course.glob("out/results/*")}

    run()  # The report names the staff folder, which has moved.
    return run


def listed(tab):
    return tab.texts("td.student button")


def test_a_class_is_marked_by_keyboard(tab, course, grade):
    tab.open(course / "out/report.html")
    assert tab.run("return document.images.length") == 0
    tab.click("#hide-names")
    tab.click("button", "Read and mark")
    tab.find("dialog .question", "Find out how the best number of planning steps")
    tab.type("1\n1\n0,5\n1\n7\n")
    tab.find("dialog .problem", "from 0 to 1")
    tab.type('0\n=Label the axes, "please".\n')
    tab.type("1\n1\n1\n1\n1\naxes" + Keys.DOWN + "\n\n")
    tab.type("1\n0")
    tab.driver.refresh()
    tab.find("dialog", "2 marks not saved yet. 1 mark unfinished")
    assert "s00" not in tab.find("dialog", "Answer 3").text + tab.driver.current_url
    tab.type("\n\n0\n0\n0\n\n" + "0\n0\n0\n0\n0\n\n" * 3)
    tab.find("dialog", "Every answer in your share has a score")
    tab.type("s", holding=Keys.CONTROL)
    rows = tab.take_download(course / "staff/dyna")
    tab.find("dialog footer", str(course / "staff/dyna"))
    assert sorted(row["score"] for row in rows) == ["0", "0", "0", "1", "3.5", "5"]

    answers = {student: result["written"][0] for student, result in grade().items()}
    assert {row["student"]: float(row["score"]) for row in rows} == {
        student: answer["score"] for student, answer in answers.items()
    }
    first, second = (next(s for s in answers if answers[s]["score"] == n) for n in (3.5, 5))
    assert answers[first]["rubric_scores"] == [1, 1, 0.5, 1, 0]
    assert answers[first]["comment"] == answers[second]["comment"] == '=Label the axes, "please".'

    # A colleague, who has no draft, changes a score. The first file stays where it is.
    tab.run("localStorage.clear()")
    tab.open(course / "out/report.html", f"#{first}")
    tab.click("[data-written] summary", "Change the score")
    tab.click("input[aria-label=Limits]")
    tab.type(Keys.END + Keys.BACKSPACE + "1")
    tab.click("dialog button", "Save marks")
    tab.take_download(course / "staff/dyna")
    changed = grade()[first]
    assert changed["written"][0]["score"] == 4.5
    assert "staff" not in changed["hold_kinds"]


def test_scores_lateness_and_holds_are_settled(tab, course, grade):
    def change(student, item, keys):
        tab.open(course / "out/report.html", f"#{student}")
        tab.click(f"[data-item={item}] summary, [data-written={item}] summary", "Change the score")
        tab.click(f"input[aria-label='Score for {item}']")
        tab.type(Keys.END + Keys.BACKSPACE + keys)

    change("s001", "q_planning", "0.5\nIt copies the table.")
    change("s003", "q_planning", "")
    change("s002", "planning_study", "5")
    tab.click("summary", "Excuse lateness")
    tab.click("button", "Excuse lateness")
    tab.open(course / "out/report.html", "#s006")
    tab.click("button", "Settle at the present grade")
    tab.find(".problem", "Score the written answers first")
    change("s006", "planning_study", "2")
    tab.click("button", "Settle at the present grade")
    tab.click("dialog button", "Save marks")
    tab.take_download(course / "staff/dyna")

    results = grade()
    changed = next(each for each in results["s001"]["exercises"] if each["name"] == "q_planning")
    assert (changed["score"], changed["notes"]) == (0.5, ["From staff: It copies the table."])
    assert [results[each]["score"] for each in ("s002", "s003", "s006")] == [25, 20, 2]
    assert results["s002"]["holds"] == results["s006"]["holds"] == []
    tab.open(course / "out/report.html")
    assert "s006" not in tab.find("#concerns").text
    tab.find("#written", "2 of 6 scored")
    assert not tab.driver.find_element("id", "save-bar").is_displayed()


def test_an_answer_is_rendered_in_order_and_stays_inert(tab, first_run):
    tab.open(first_run / "out/report.html", "#s003")
    tab.wait(lambda: tab.run("return document.images[0]?.naturalWidth") == 30)
    selectors = ["h2", "math", "table", "pre.output", "img", ".markdown:last-child"]
    tops = [tab.find(f".answer {each}").location["y"] for each in selectors]
    assert tops == sorted(tops)
    assert tab.run("return document.querySelector('.answer math') instanceof MathMLElement")
    tab.find(".answer", "<script>window.ran = 1</script>")
    assert tab.run("return [window.ran, document.images.length]") == [None, 1]
    overflowing = """return [...document.querySelectorAll('.listing, .findings, .line')]
        .filter((each) => each.scrollWidth > each.clientWidth).length"""
    assert tab.run(overflowing) == 0

    tab.open(first_run / "out/report.html", "#s004")
    link = tab.find(".answer a").get_dom_attribute("href")
    assert (first_run / "out" / link).read_bytes() == b"%PDF-1.4 study"
    tab.open(first_run / "out/feedback/s003.html")
    assert tab.run("return document.images[0].naturalWidth") == 30
    tab.find(".total", "/ 25, with 5 pending")
    tab.find(".card", "Set by staff")
    tab.open(first_run / "out/feedback/s005.html")
    tab.find(".checks", "Not run")
    tab.open(first_run / "out/feedback/s006.html")
    text = tab.find("main", "What to do").text
    assert "damaged or cut short" in text
    assert not any(each in text for each in ("Not started", "/ 2", "truncated"))


def test_filters_and_students_survive_back_and_reload(tab, first_run):
    tab.open(first_run / "out/report.html")
    assert tab.find("td.score", "late").text == "16 / 25\n5 pending\n\u22124 late"
    tab.find("td.exercise .adjusted", "0*")
    wanted = {"Timed out": ["s005"], "Untouched": ["s006"], "Late": ["s002"]}
    for label, students in (wanted | {"Adjusted": ["s002", "s003"]}).items():
        tab.click("#states button", label)
        assert listed(tab) == students
    tab.click("td.student button", "s003")
    tab.driver.refresh()
    tab.find("#viewer-title", "s003")
    tab.driver.back()
    tab.wait(lambda: not tab.texts("dialog[open]"))
    assert listed(tab) == ["s002", "s003"]
    assert (
        0
        <= tab.run("return document.querySelector('#students td').getBoundingClientRect().top")
        < 700
    )
    tab.driver.back()
    tab.wait(lambda: listed(tab) == ["s002"])
    for query, students in {"time-outs": ["s005"], "LATE": ["s002"]}.items():
        tab.click("#find")
        tab.type(query)
        tab.driver.refresh()
        assert listed(tab) == students
    assert (
        max(each.size["height"] for each in tab.driver.find_elements("css selector", ".rate")) < 35
    )


def test_shares_cover_the_class_and_a_late_arrival_moves_nobody(tab, make_class, write_report):
    def shares(size):
        report = write_report(make_class(size))
        found = []
        for grader in (1, 2, 3):
            tab.open(report)
            for field, value in (("graders", 3), ("grader", grader)):
                tab.find(f"#{field}").send_keys(Keys.END, Keys.BACKSPACE, str(value), Keys.TAB)
            tab.click("button", "Read and mark")
            names = set()
            for step in [Keys.CONTROL + Keys.SHIFT] * 3 + [Keys.CONTROL] * 3:
                tab.driver.switch_to.active_element.send_keys(step + Keys.ENTER)
                names.update(tab.texts("#viewer-title"))
            found.append(names)
        return found

    before, after = shares(8), shares(9)
    assert [len(each) for each in before] == [3, 3, 2]
    assert len(set().union(*before)) == 8
    assert after == [*before[:2], before[2] | {"s009"}]


def test_marks_from_another_tab_are_not_read_again_for_each_one(tab, make_class, write_report):
    report, first = write_report(make_class(200)), tab.driver.current_window_handle
    tab.open(report)
    tab.run("""
        const load = window.loadDraft;
        window.reads = 0;
        window.loadDraft = () => { window.reads++; load(); };""")
    tab.driver.switch_to.new_window()
    tab.open(report)
    tab.run("""
        const { students, staff } = JSON.parse(document.getElementById("data").textContent);
        const mark = { score: "1", rubric: [], comment: "" };
        for (const each of students) setMark({ entries: [], ...each }, staff.total[0], mark);""")
    tab.driver.close()
    tab.driver.switch_to.window(first)
    tab.find("#save-bar", "200 marks not saved yet")
    assert 0 < tab.run("return window.reads") < 100
    tab.run("localStorage.clear()")
