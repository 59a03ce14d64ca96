"""A census of many soups, which are stepped together on the device."""
