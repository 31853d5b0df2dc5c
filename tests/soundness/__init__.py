"""The soundness campaign: `python -m tests.soundness`."""
