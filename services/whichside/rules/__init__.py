"""The rule language: terms over the facts about panels. Its code knows no geometry.

>>> from whichside.rules.syntax import parse, text_of
>>> text_of(parse("some(x in figures if solid(x) : size(x)>30)"))
'some(x in figures if solid(x): size(x) > 30)'
"""
