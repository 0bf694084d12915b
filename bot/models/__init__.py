"""What is asked, what is kept and what is answered: plain data that every layer above shares."""
