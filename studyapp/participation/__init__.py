"""Everything a participant meets, and the rules behind it."""
