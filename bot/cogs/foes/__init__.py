"""Adding, preparing and editing foes."""
