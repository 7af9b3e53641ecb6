"""Facts about panels, and the rules that can be stated over them. It knows no geometry."""
