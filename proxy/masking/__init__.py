"""What the model gets: scan a prompt, plan its tokens, and write them in."""
