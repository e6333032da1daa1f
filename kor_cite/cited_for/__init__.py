"""What other papers cite a paper for: the phrases of the passages that cite it.

`passages` reads them and finds their repeats. `occurrences` finds their noun phrases, without the
`author_names`, and `nearness` weighs each. `ranking` chooses among them, and `matching` finds the
chosen ones in every passage. `summary` is the use case, and `results` is what it returns.
"""
