"""gRPC for every service: one server and one client, both built from the protos."""
