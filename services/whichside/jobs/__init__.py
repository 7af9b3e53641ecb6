"""Jobs in Redis: the gateway files them in a `JobStore`, and a `Worker` takes them from lanes.

A lane is a Redis stream with one consumer group, whose pending list gives leases and redelivery.
Each change to a job is one Lua script that updates its record, its events and its lane together,
so a crash at any moment leaves the job whole.
"""
