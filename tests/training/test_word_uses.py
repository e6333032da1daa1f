from training import word_uses


def test_verbs_and_names_are_told_by_their_forms():
    text = "we fly and are flying, or filter what is filtered by filtering, in Turkey with morphine"
    counts = word_uses.paper_counts([f"{text} while morphing"] * 3 + ["we fed turkeys"])
    assert word_uses.verbs(counts) == {"fly", "flies", "filter", "filters"}
    assert word_uses.names(counts) == {"turkey"}
