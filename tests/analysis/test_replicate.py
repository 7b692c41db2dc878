from pathlib import Path

import pandas as pd


def test_the_report_sets_our_figures_beside_the_papers(run):
    result = run("replicate", "--model", "reference", "--out", "report")
    figures = pd.read_csv("report/figures.csv", index_col="figure")
    assert figures.loc["Exact: words", "paper"] == "89%"
    assert 89 <= float(figures.loc["Exact: words", "ours"].rstrip("%")) < 92
    assert float(figures.loc["P against Table 1, Spearman", "ours"]) >= 0.65
    assert figures.loc["Simulated ratings: ANOVA", "ours"].startswith("F(4, 32) = ")
    design = pd.read_csv("report/nonwords.csv")
    variance = design["P"].corr(design["length"]) ** 2
    assert figures.loc["Variance of their P that length explains", "ours"] == f"{variance:.1%}"
    assert "simulated" in result.stderr and "simulated" in Path("report/report.html").read_text(
        "utf-8"
    )
