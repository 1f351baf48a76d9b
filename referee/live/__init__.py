"""The loop that joins camera, judge, store, lights and phones. Internal."""
