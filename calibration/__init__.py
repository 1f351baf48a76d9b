"""Where the nine places lie in the picture. Internal."""
