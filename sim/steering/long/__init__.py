"""Long bodies: capsules along their headings, which turn in arcs. A run with none does none of this."""
