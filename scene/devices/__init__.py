"""Ready-made escalators, moving walkways, lifts and automatic doors. See docs/devices.md."""
