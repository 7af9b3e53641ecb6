"""Replies as HTML. The web page, the report file and notebooks all show the same markup."""
