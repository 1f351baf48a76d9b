"""The session as the phones' pages use it, from the web server's threads."""
