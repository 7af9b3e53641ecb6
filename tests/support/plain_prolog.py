"""What plain SWI-Prolog makes of rules."""

import subprocess

_MAIN = """
verdicts(M) :- forall(M:panel(P), (M:left(P) -> write(1) ; write(0))), nl.
"""


def verdicts(folder, rules, shared=""):
    """For each text that defines left/1, whether it holds of each panel. No warning may be given.

    Each is loaded in a module of its own, which sees the `shared` text.
    """
    (folder / "shared.pl").write_text(shared)
    goals = ["consult(shared)"]
    for index, text in enumerate(rules):
        (folder / f"rule{index}.pl").write_text(text)
        goals += [f"m{index}:consult(rule{index})", f"verdicts(m{index})"]
    (folder / "main.pl").write_text(_MAIN + "".join(f":- {goal}.\n" for goal in goals))
    command = ["swipl", "-q", "-g", "halt", "main.pl"]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert not ran.stderr, ran.stderr[:2000]
    return [[digit == "1" for digit in line] for line in ran.stdout.split()]
