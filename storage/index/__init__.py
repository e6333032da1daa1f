"""What is derived from saved results and decisions, to find and count papers by concept.

Keys come here ready-made. Whatever changes a paper's part puts it in a queue, in one transaction.
"""
