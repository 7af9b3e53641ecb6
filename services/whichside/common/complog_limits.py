"""CompLog's limits, which its service and its requests share. docs/complog.md lists them."""

MAX_PROGRAM_CHARACTERS = 16_000_000
# Of the marks . , ; and (, which is a count of terms that needs no parsing.
MAX_PUNCTUATION = 1_500_000
MAX_NESTING = 32
MAX_COST = 1e9
MAX_GOALS = 256
MAX_SITUATIONS = 10_000
MAX_DISJUNCTS = 100
DEFAULT_EXPLANATIONS = 5
MAX_EXPLANATIONS = 100

MAX_GROUND_RULES = 200_000
MAX_GROUND_BYTES = 16_000_000
GROUNDING_CPU_S = 5

DEFAULT_TIMEOUT_S = 20.0
MAX_TIMEOUT_S = 60.0
# What one model's searches may keep in memory, at some 100 to 200 bytes each.
MAX_STATES = 3_000_000

# How many bits from the target's complexity each of negation's stopping rules lies.
DEFAULT_MARGIN = 2.0
