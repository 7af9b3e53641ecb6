"""The transducer: LOGO programs to logical facts."""
