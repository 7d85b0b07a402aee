"""PDFs: each page is rendered, painted over, and given a new text layer."""
