"""What the services share: errors, gRPC, settings, and the reading of users' text files."""
