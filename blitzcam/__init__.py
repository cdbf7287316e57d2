"""A camera assistant that scores Dutch Blitz."""
