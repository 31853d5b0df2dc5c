"""What a referee reads first about a paper: errors, suspect links, a few questions, and the share that was checked."""
