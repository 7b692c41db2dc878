"""The tutorial's three studies, at a small size, through the page alone."""

import io
import json
import shlex
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

import orthonet

PATIENCE = 90_000


class User:
    def __init__(self, page, app, run):
        self.page, self.app, self.run = page, app, run
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page.goto(app.address)

    def go(self, *links):
        for name in links:
            link = self.page.get_by_role("link", name=name).first
            link.click()
            expect(link).to_have_attribute("aria-current", "page")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).last.click()

    def next(self, title):
        self.press(f"{title} →")
        expect(self.page.locator("h1")).to_have_text(title)

    def fill(self, values):
        for label, value in values.items():
            self.page.get_by_label(label, exact=True).fill(str(value))

    def finish(self, button, number):
        self.press(button)
        result = self.page.locator("#result option:checked", has_text=f"{number}. ")
        result.or_(self.page.locator(".error")).wait_for(state="attached")
        assert not self.page.locator(".error").all_inner_texts()

    def download(self, link):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=link, exact=True).click()
        return Path(download.value.path()).read_bytes()

    def command(self, *more):
        """What the command that the page shows prints, in the study's folder."""
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.app.folder)
            result = self.run(*shlex.split(self.page.locator("pre").text_content())[1:], *more)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def same_table(self):
        table = self.download("CSV").decode()
        assert table == self.command()
        return pd.read_csv(io.StringIO(table))

    def same_model(self):
        ours = pd.read_csv(io.BytesIO(self.download("CSV")))
        theirs = pd.DataFrame(json.loads(self.command("--json"))["coefficients"])
        pd.testing.assert_frame_equal(ours, theirs, rtol=1e-4)
        expect(self.page.frame_locator("iframe").locator(".lead")).to_contain_text("simulated")
        return ours


@pytest.fixture
def user(page, app, run):
    return User(page, app, run)


def test_lexical_decision_and_then_masked_priming(user):
    page = user.page
    user.go("Stimuli")
    user.press("Add a factor: Factors")
    user.fill(
        {"Factors 1": "zipf", "Factors 1, level 1, from": "2,5", "Factors 1, level 1, to": 3.3}
    )
    user.fill({"Factors 1, level 2, from": 4.2, "Factors 2": "n", "Factors 2, level 1, to": 0})
    user.fill({"Factors 2, level 2, from": 2, "Controls 1": "length", "Words in a cell": 4})
    user.fill({"Limits 1": "length", "Limits 1, from": 6, "Limits 1, to": 7})
    user.finish("Select words", 1)
    before = pd.read_csv(io.BytesIO(user.download("CSV")))["word"]
    page.get_by_label(f"Strike out {before[2]}", exact=True).check()
    user.finish("Replace 1 item", 2)
    expect(page.locator(".warning")).to_contain_text(["Replaced 1 item"])
    assert "never came up" not in page.locator(".output").inner_text()
    words = user.same_table()
    assert words.index[words["word"] != before].tolist() == [2] and words["zipf"].min() >= 2.5
    user.next("Match pseudowords")
    user.finish("Match pseudowords", 3)
    assert user.same_table()["word"].equals(words["word"])
    user.next("Build the experiment")
    user.fill({"Simulated participants": 8})
    user.finish("Build the experiment", 4)
    user.command()
    assert (
        user.download("Download it")
        == (user.app.folder / "experiment/experiment.html").read_bytes()
    )
    with page.expect_popup() as tried:
        page.get_by_role("link", name="Try the experiment").click()
    expect(tried.value.get_by_label("Participant ID")).to_be_visible()
    tried.value.close()
    user.next("Mixed model")
    user.press("Add another: Factors")
    user.fill({"Response": "log(rt)", "Factors 1": "zipf_level", "Factors 2": "n_level"})
    user.fill({"Keep only 1": "lexicality=word"})
    user.finish("Analyse", 5)
    assert user.same_model()["term"].iloc[-1] == "zipf_level:n_level"

    user.go("Stimuli", "Match pseudowords")
    user.next("Primes")
    page.get_by_label("identity").check()
    user.finish("Make primes", 6)
    assert set(user.same_table()["type"]) == {"identity", "transposed", "substituted"}
    user.next("Build the experiment")
    user.finish("Build the experiment", 7)
    user.next("Plan the sample")
    user.fill({"Effects 1": "type=120,60"})
    user.finish("Compute power", 8)
    assert user.same_table()["power"].is_monotonic_increasing
    user.go("Build the experiment")
    user.next("Mixed model")
    user.press("Remove Factors 2")
    user.fill({"Factors 1": "type"})
    user.finish("Analyse", 9)
    assert user.same_model()["term"].tolist()[1:] == ["type[substituted]", "type[transposed]"]


def test_french_ratings_with_a_model_of_ones_own(user):
    page = user.page
    user.go("Models")
    french = "\n".join(orthonet.load_corpus("wordfreq:fr").words[:4000]).encode()
    page.locator("input[type=file]").first.set_input_files(
        {"name": "mots.txt", "mimeType": "text/plain", "buffer": french}
    )
    expect(page.locator("#field-corpus")).to_have_value("files/mots.txt")
    page.get_by_text("More options").click()
    user.fill({"Language code": "fr", "Hidden": 64, "Bridge": 64, "Steps": 100_000})
    user.press("Train")
    page.locator(".curve").wait_for()
    user.press("Cancel")
    expect(page.get_by_text("No result yet")).to_be_visible()
    assert not list(user.app.folder.glob("results/*"))
    user.fill({"Steps": 120})
    user.finish("Train", 2)
    expect(page.locator(".warning", has_text="spells back only")).to_be_visible()
    user.press("Use this model")
    expect(page.get_by_text("In use on every screen")).to_be_visible()
    user.go("Stimuli", "Nonwords")
    user.fill({"Nonwords of each length": 4, "Spread over": "P"})
    user.finish("Make nonwords", 3)
    items = user.same_table()
    assert "--model" in page.locator("pre").text_content() and len(items) == 16
    user.next("Build the experiment")
    user.fill({"Simulated participants": 6})
    user.finish("Build the experiment", 4)
    assert b'lang="fr"' in user.download("Download it")
    user.next("Compare with a measure")
    user.finish("Compare", 5)
    ours, theirs = pd.read_csv(io.BytesIO(user.download("CSV"))), json.loads(user.command("--json"))
    assert ours["P"].corr(ours["mean_rating"]) == pytest.approx(theirs["regression"]["r"])
    assert "regression" in openpyxl.load_workbook(io.BytesIO(user.download("Workbook"))).sheetnames
    user.go("Explore")
    page.get_by_label("Strings").fill(f"{items['nonword'][0]} <b>x</b>")
    typed = ours.set_index("item")["P"][items["nonword"][0]]
    expect(page.locator(".explored tbody td").nth(1)).to_have_text(f"{typed:.2f}")
    expect(page.locator(".explored tbody th").last).to_have_text("<b>x</b>")


def test_errors_questions_and_a_restart(user, tmp_path):
    page = user.page
    user.go("Stimuli", "Nonwords")
    user.fill({"Nonwords of each length": "many"})
    page.keyboard.press("Enter")
    field = page.locator(".field", has=page.get_by_label("Nonwords of each length"))
    expect(field.get_by_role("alert")).to_contain_text("must be a whole number")
    expect(page.get_by_label("Nonwords of each length")).to_have_value("many")

    (tmp_path / "data").mkdir()
    for who in ("p1", "p2"):
        rows = [
            f"{who},<i>b{chr(97 + n % 26)}{chr(97 + n // 26)}</i>,{n % 7},{(n + int(who[1])) % 5}"
            for n in range(600)
        ]
        (tmp_path / f"data/{who}.csv").write_text("\n".join(["subject,item,liking,ease", *rows]))
    user.go("Analyse")
    page.locator("input[webkitdirectory]").set_input_files(tmp_path / "data")
    page.get_by_role("button", name="Column of responses: ease").click()
    expect(page.frame_locator("iframe").locator(".lead")).to_contain_text(
        "1,200 ratings of 600 items"
    )
    user.press("Table")
    user.press("rating")
    user.press("rating")
    page.get_by_label("Filter rows").fill("p2")
    expect(page.get_by_text("600 of 1,200 rows")).to_be_visible()
    assert page.locator("tbody tr").count() < 60
    assert page.locator("tbody tr").first.locator("td").all_inner_texts()[::2] == ["p2", "4"]

    user.app.close()
    user.press("Read")
    expect(page.locator("#offline")).to_contain_text("orthonet has stopped")
    again = orthonet.start_app(user.app.folder, port=0, browser=False)
    try:
        page.goto(f"{again.address}#preview")
        expect(page.locator("pre")).to_contain_text("--rating ease --dry-run")
        user.go("Stimuli", "Nonwords")
        expect(page.get_by_label("Nonwords of each length")).to_have_value("many")
    finally:
        again.close()


def test_a_german_list_keeps_its_language_and_a_useless_field_is_cleared(user):
    page = user.page
    user.go("Stimuli", "Match pseudowords")
    words = "Kindheit Fenster Wohnung Schlange Gedanke Zeitung Freundin Werkzeug Gewitter Sprache"
    page.locator("input[type=file]").first.set_input_files(
        {"name": "de.txt", "mimeType": "text/plain", "buffer": words.replace(" ", "\n").encode()}
    )
    expect(page.locator("#field-words")).to_have_value("files/de.txt")
    user.press("Match pseudowords")
    user.finish("“Language code: de” (German)", 2)
    assert set(user.same_table()["language"]) == {"de"}
    user.next("Build the experiment")
    page.get_by_text("More options").click()
    user.fill({"Language code": "", "Prime (ms)": 40})
    user.press("Build the experiment")
    field = page.locator(".field", has=page.get_by_label("Prime (ms)"))
    expect(field.get_by_role("alert")).to_contain_text("has no effect")
    user.finish("Clear “Prime (ms)”", 4)
    assert b'lang="de"' in user.download("Download it")
    assert zipfile.is_zipfile(io.BytesIO(user.download("Download for JATOS")))


def test_a_stored_study_runs_with_the_options_that_it_had(page, run, tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("version-1"), tmp_path / "stored")
    state = json.loads((folder / "study.json").read_text())
    state["forms"]["screen"]["allow_homophones"] = True
    state["forms"]["train"] = {"recipe": "fast"}
    (folder / "study.json").write_text(json.dumps(state))
    app = orthonet.start_app(folder, port=0, browser=False)
    try:
        user = User(page, app, run)
        user.go("Stimuli", "Check a list")
        expect(page.locator("tbody tr").first).to_contain_text("wrent")
        user.finish("Check", 2)
        assert "--allow homophone" in page.locator("pre").text_content()
        user.go("Models")
        expect(page.locator("#field-recipe")).to_have_value("standard")
    finally:
        app.close()
