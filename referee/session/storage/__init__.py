"""What the session keeps on the disk, and how it reads it back."""
