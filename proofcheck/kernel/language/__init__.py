"""What can be said: terms, the operators in them, and their strict spelling."""
