"""The experiments of "On the utility of dreaming"."""
