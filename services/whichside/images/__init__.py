"""Pictures as people have them, turned into the grey arrays that the services read."""
