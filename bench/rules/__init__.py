"""The rules core beside botris-interface, on the same stacks."""
