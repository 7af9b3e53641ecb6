"""A panel in any colours is read an ink at a time, each as black on white."""
