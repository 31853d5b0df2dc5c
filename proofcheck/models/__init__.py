"""The sparse-loss game in exact arithmetic, against which the suite's statements are tested."""
