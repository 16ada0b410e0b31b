"""Binary FBX, written from a Delivery."""
