"""An experiment's analysis in sentences that a paper can quote."""

import re

from orthonet.analysis.factorial.results import Analysis
from orthonet.core import counted
from orthonet.core.wording import capital, in_words
from orthonet.exclusions.trimming import unit_of
from orthonet.measures import registry
from orthonet.measures.provenance import measured_by
from orthonet.report import apa
from orthonet.report import methods as parts
from orthonet.responses.names import ACCURACY, CORRECT
from orthonet.tables.keys import key


def worded(name: str) -> str:
    """A factor for an axis. One that ``select`` made from a measure is named after that."""
    measure = name.removesuffix("_level")
    if measure != name and measure in registry.MEASURES:
        return registry.title(measure, first=True)
    return capital(name.replace("_", " "))


def response(analysis: Analysis, *, first: bool = False) -> str:
    """What was measured, in words."""
    data, name = analysis.data, analysis.data.response_name.replace("_", " ")
    if data.timed:
        name = f"response time ({unit_of(data.response)})"
    elif analysis.logistic and re.fullmatch(CORRECT, key(name)):
        name = "proportion correct"
    elif analysis.logistic and re.fullmatch(ACCURACY, key(name)):
        name = "proportion of errors"
    elif analysis.logistic:
        name = f"proportion of {name} = {data.response.max():g}"
    name = f"simulated {name}" if data.simulated else name
    return capital(name) if first else name


def counts(analysis: Analysis) -> str:
    data = analysis.data
    trials = counted(analysis.trials, "simulated trial" if data.simulated else "trial")
    text = f"{trials} of {counted(len(set(data.participants)), 'participant')}"
    items = len(set(data.items))
    return f"{text} and {counted(items, 'item')}" if items < analysis.trials else text


def finding(analysis: Analysis) -> str:
    found = []
    for term, statistic, df1, df2, p in analysis.tests.itertuples(index=False):
        test = f"χ²({df1})" if analysis.logistic else f"F({df1}, {df2:.1f})"
        found.append(f"{term.replace(':', ' × ')}, {test} = {statistic:.2f}, {apa.p_value(p)}")
    start = f"In a mixed model of {counts(analysis)}"
    if not found:
        intercept = apa.number(analysis.fit.estimates[0])
        return f"{start}, with no factor or covariate, the intercept was {intercept}."
    scale = analysis.formula.partition("~")[0].strip()
    is_transformed = re.search("[(/]", scale)
    what = f"{response(analysis)}, as {scale}," if is_transformed else response(analysis)
    flaw = "" if analysis.converged else " The fit did not converge."
    return f"{start}, the effects on {what} were: {'; '.join(found)}.{flaw}"


def coding(analysis: Analysis) -> list[str]:
    sentences = []
    for variable in analysis.design.formula.variables:
        levels = analysis.design.levels(variable)
        if len(levels) == 2:
            sentences.append(
                f"The factor {variable.label} was coded −0.5 ({levels[0]}) and 0.5 ({levels[1]})."
            )
        elif levels:
            sentences.append(
                f"The factor {variable.label} had centred contrasts, which compared "
                f"{in_words(levels[1:])} with {levels[0]}."
            )
    return sentences


def methods(analysis: Analysis) -> list[str]:
    data = analysis.data
    if analysis.logistic:
        kind = "logistic mixed model (Bates et al., 2015), fitted by Laplace's approximation"
        tests = "Effects were tested by Wald's z, and whole terms by Wald's χ² (type III)."
    else:
        kind = "linear mixed model (Bates et al., 2015), fitted by restricted maximum likelihood"
        tests = (
            "Effects were tested by t, and whole terms by F (type III), with Satterthwaite's "
            "degrees of freedom (Kuznetsova et al., 2017)."
        )
    sentences = ["The data were simulated."] if data.simulated else []
    sentences.append(parts.exclusions(data.exclusions, analysis.trials))
    sentences.append(f"We analysed {response(analysis)} in {counts(analysis)} with a {kind}:")
    sentences.append(f"{analysis.formula}.")
    if "||" in analysis.formula:
        sentences.append("Random effects before a double bar were uncorrelated.")
    sentences += coding(analysis)
    if data.measurer:
        sentences += measured_by(data.measurer, data.measured)
    sentences.append(tests)
    if analysis.singular:
        sentences.append("The fit was singular.")
    if not analysis.converged:
        sentences.append("The fit did not converge.")
    if not analysis.design.factors.columns.empty:
        sentences.append(_contrasts(analysis))
        sentences.append(
            f"Cell means were means of participants' means, with {intervals(analysis)}."
        )
    if "min_F" in analysis.anovas:
        sentences.append(
            "Analyses of variance on the means of participants (F1) and of items (F2) were "
            "combined as min F′ (Clark, 1973)."
        )
    return [*sentences, parts.versions(["numpy", "scipy", "pandas"])]


def _contrasts(analysis: Analysis) -> str:
    sentence = "Contrasts compared the model's marginal means"
    if analysis.logistic or not analysis.design.formula.response.is_column:
        sentence += ", turned back into the response's unit"
    if (analysis.contrasts["p"] != analysis.contrasts["p_holm"]).any():
        sentence += ", with the correction of Holm (1979) among the levels of a factor"
    return sentence + "."


def intervals(analysis: Analysis) -> str:
    if analysis.means["participants"].sum() > len(set(analysis.data.participants)):
        return "95% within-participant intervals (Morey, 2008)"
    return "95% confidence intervals"
