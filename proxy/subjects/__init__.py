"""Finding all that is stored about one person, whom privacy law calls the data subject."""
