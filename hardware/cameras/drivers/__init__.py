"""What runs in the camera's own process. Any call here may block, or never return."""
