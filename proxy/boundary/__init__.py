"""What the model, a tool and a person each get."""
