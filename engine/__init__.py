"""The rules of Kings in the Corner."""
