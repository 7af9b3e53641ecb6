"""Prints a Markdown table, a row at a time."""


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*headings):
    row(*headings)
    print("|---|" + "---:|" * (len(headings) - 1))
