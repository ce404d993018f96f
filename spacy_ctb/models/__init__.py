"""thinc architectures. Only `bert` imports torch."""
