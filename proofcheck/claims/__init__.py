"""What an author writes, and the result that comes back."""
