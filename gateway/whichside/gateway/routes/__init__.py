"""The routes. Each module builds a router from what its routes need."""
