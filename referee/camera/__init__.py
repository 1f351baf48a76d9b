"""What a live camera gives besides observations: pictures, recordings, the pot's count, learning a deck. Internal."""
