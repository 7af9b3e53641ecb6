"""Terms in English, worded to suit what the examples show.

`clauses`, `nouns` and `verbs` call each other, as the parts of a sentence nest in each other.
"""
