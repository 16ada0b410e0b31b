"""From a Recording to bone transforms, and the built-in human. docs/motion.md describes both."""
