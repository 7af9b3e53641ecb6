"""The dreaming agent in worlds of states and actions."""
