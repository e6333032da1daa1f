"""Files that hold no papers: ids, phrases, vocabularies, thesauri and review sheets."""
