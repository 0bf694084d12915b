"""Reading and writing spreadsheets and tallies."""
