"""Reading a module's stat line."""
