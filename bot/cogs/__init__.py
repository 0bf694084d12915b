"""One folder for each feature, with its commands, options, buttons, actions and cards."""
