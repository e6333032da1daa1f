from kor_cite.overview.glossary.mesh import Mesh
from training.glossary import Abstract, Descriptor, mesh_outline, wordnet_pairs


def test_the_outline_keeps_the_tree_and_the_entry_terms_that_abstracts_say():
    descriptors = [
        Descriptor("Nose Diseases", [""], ["C08"]),
        Descriptor(
            "Rhinitis, Allergic", ["Allergic Rhinitis", "Hay Fever", "Rose Cold"], ["C08.1"]
        ),
        Descriptor("Libraries", [""], ["L01"]),
    ]
    abstracts = [Abstract("medicine", ["a", "hay", "fever"])]
    mesh = Mesh("\n".join(mesh_outline(descriptors, abstracts)))
    heading = mesh.named("hay fever")
    assert (heading.kind, heading.names) == ("condition", ["Allergic Rhinitis", "Hay Fever"])
    assert [broader.label for broader in heading.parents] == ["Nose Diseases"]
    assert mesh.labelled("Libraries") is None


def test_words_that_share_a_sense_are_synonyms(tmp_path):
    (tmp_path / "data.noun").write_text("  1 A licence\n00000001 03 n 02 marsh 0 fen 0 000 | wet\n")
    (tmp_path / "data.adj").write_text("00000002 00 s 02 older(a) 0 elderly 0 000 | aged\n")
    assert wordnet_pairs(tmp_path) == {("fen", "marsh"), ("elderly", "older")}
