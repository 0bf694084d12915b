"""What all cogs share towards Discord: options, buttons, replies, delivery and charts."""
