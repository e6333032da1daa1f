"""Make a paper's body: its running text with its headings, and nothing else.

A reader gives `assembly` the headings and paragraphs that its format marks. `plain_text` finds them
in a text that marks nothing. `headings` knows the sections' names, and `printed_keywords` the lists
that must never be ranked.
"""
