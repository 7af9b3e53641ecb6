"""The main job: from two sets of panels to ranked rules."""
