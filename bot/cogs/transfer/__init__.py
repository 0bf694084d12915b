"""Importing and exporting a party or a whole campaign."""
