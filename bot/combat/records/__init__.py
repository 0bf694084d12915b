"""What is stored about a campaign's present state, and about each roll."""
