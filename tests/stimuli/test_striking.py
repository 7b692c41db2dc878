from orthonet.stimuli.striking import Replacement, replace_struck


def strike(items, spares, struck):
    """A set whose places are filled from a queue of spares."""
    items, spares, banned = list(items), list(spares), set()

    def refill(place):
        free = [spare for spare in spares if spare not in banned and spare not in items]
        old, items[place] = items[place], free[0] if free else ""
        return Replacement(old, items[place], f"place {place}")

    def places_of(string):
        return [place for place, item in enumerate(items) if item == string]

    return items, replace_struck(struck, ban=banned.add, places_of=places_of, refill=refill)


def test_a_replacement_can_be_struck_in_turn_and_the_others_stay():
    assert strike("abc", "xyz", ["a", "c"])[0] == ["x", "b", "y"]
    assert strike("abc", "xyz", ["a", "c", "x"])[0] == ["z", "b", "y"]


def test_each_outcome_gets_its_warning():
    items, notes = strike("abc", "x", ["q", "a", "b"])
    assert items == ["x", "", "c"]
    assert [note.rpartition(": ")[2] for note in notes] == ["q.", "a by x.", "b (from place 1)."]
    assert {note.level for note in notes} == {"warning"}
