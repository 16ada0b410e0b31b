"""Props: where each is, who has it, and how hands take it and put it down. See docs/props.md."""
