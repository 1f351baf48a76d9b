"""A card table as a camera above it sees it, cheap enough to paint while the referee watches."""
