"""CompLog: world complexity, description complexity and unexpectedness."""
