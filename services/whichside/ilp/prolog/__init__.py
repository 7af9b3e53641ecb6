"""SWI-Prolog in disposable, sandboxed processes."""
