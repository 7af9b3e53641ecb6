"""Other ways to see a panel than as connected ink. docs/readings.md describes each."""
