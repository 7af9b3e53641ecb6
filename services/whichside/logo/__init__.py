"""The LOGO language, which is the only representation of a drawing."""
