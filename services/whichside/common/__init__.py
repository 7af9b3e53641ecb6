"""What the services share: errors, calls and the table of remote procedures."""
