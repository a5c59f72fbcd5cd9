"""The solved code exercises, a module for each style. The blank ones are derived from these."""
