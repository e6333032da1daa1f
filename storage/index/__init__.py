"""The index that finds and counts papers by concept, derived from saved results and decisions.

Keys come here ready-made. Whatever changes a paper's part of the index puts the paper in a queue,
in the same transaction.
"""
