"""When two spellings that differ only in case are one item.

*Essen* and *essen* are two words, and so are *US* and *us*. *TABLE* is *table* where the capitals
are the display's.
"""

from collections import defaultdict

import pandas as pd

from orthonet.core import examples
from orthonet.responses.reshaping import categories
from orthonet.responses.trials import TrialTable


def with_one_spelling(trials: TrialTable, notes: list[str]) -> TrialTable:
    """Each item under its commonest spelling. The notes say what was joined, and what was not."""
    counts = pd.Series(trials["item"][trials.kept]).value_counts()
    spellings = defaultdict(list)
    for spelling in counts.index[counts > 0]:
        spellings[spelling.lower()].append(spelling)
    several = [forms for forms in spellings.values() if len(forms) > 1]
    if not several:
        return trials

    seen = trials.frame.loc[trials.kept, ["item", "participant"]].drop_duplicates().astype(object)
    readers = seen.groupby("item")["participant"].agg(set).to_dict()
    saw_lower_case = set(seen["participant"][seen["item"].str.islower()])
    is_wholesale = 2 * len(several) > len(spellings)

    def is_same(first: str, second: str) -> bool:
        one_saw_both = bool(readers[first] & readers[second])
        if not (_is_as_in_print(first) and _is_as_in_print(second)):
            return is_wholesale or not one_saw_both
        is_slip = min(len(readers[first]), len(readers[second])) == 1
        capitalised = second if first.islower() else first
        return not one_saw_both and (is_slip or readers[capitalised].isdisjoint(saw_lower_case))

    joined, apart = {}, []
    for forms in several:
        items: list[str] = []
        for form in sorted(forms, key=lambda form: not _is_as_in_print(form)):
            if same := [item for item in items if is_same(item, form)]:
                joined[form] = same[0]
            else:
                items.append(form)
        if len(items) > 1:
            apart.append(" and ".join(items))
    if joined:
        notes.append(f"Among the items, letter case was ignored: {examples(joined)}.")
    if apart:
        notes.append(f"These differ in case, and are different items: {examples(apart)}.")
    return trials.assign(item=categories(trials["item"], lambda item: joined.get(item, item)))


def _is_as_in_print(spelling: str) -> bool:
    """In lower case, or with a first capital. A display has all capitals, or mixes the cases."""
    return spelling[1:] == spelling[1:].lower()
