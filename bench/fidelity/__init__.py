"""How many values come back right when a real model answers through the proxy."""
