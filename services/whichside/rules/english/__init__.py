"""Terms in English, worded to suit what the examples show."""
