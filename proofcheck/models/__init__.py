"""The sparse-loss game in exact arithmetic, and the real instances on which the suite's assumptions are checked."""
