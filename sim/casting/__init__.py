"""Who is in a shot: where each person starts, where each goes, and what each is like."""
