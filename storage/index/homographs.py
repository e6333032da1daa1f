"""Join the concepts that papers in different languages spell alike.

Each language makes keys by its own rules, so "machine learning" has several in a mixed store.
"""

from collections import Counter, defaultdict

from sqlalchemy import Connection, func, select

from storage.schema import entries, mentions


def joined_keys(connection: Connection) -> dict[str, str]:
    """Map each such concept to the commonest of those that share a wording with it."""
    other_language = select(entries.c.paper).where(entries.c.language.is_not(None))
    if connection.scalar(other_language.limit(1)) is None:
        return {}
    wording, concept = func.lower(mentions.c.phrase), mentions.c.concept
    shared = select(wording).group_by(wording).having(func.min(concept) != func.max(concept))
    query = select(mentions.c.phrase, concept, func.count()).where(wording.in_(shared))
    uses: Counter[str] = Counter()
    keys_by_wording = defaultdict(set)
    for phrase, key, count in connection.execute(query.group_by(mentions.c.phrase, concept)):
        # An acronym has a key for each meaning, and so has a label with a lookalike ("#").
        if (phrase[1:].islower() or phrase.istitle()) and "#" not in key:
            uses[key] += count
            keys_by_wording[phrase.lower()].add(key)
    group_of = {key: {key} for key in uses}
    for keys in keys_by_wording.values():
        group = set().union(*(group_of[key] for key in keys))
        group_of |= dict.fromkeys(group, group)
    commonest = {
        key: min(group, key=lambda member: (-uses[member], member))
        for key, group in group_of.items()
    }
    return {key: other for key, other in commonest.items() if key != other}
