"""What a domain offers, read once; the ready-made domains; plan files."""
