"""Forms. Those for the protocol take their rules from its sections."""
