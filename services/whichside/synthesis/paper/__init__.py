"""Synthetic versions of the problems on which Bongard solving by synthesis was first tried."""
