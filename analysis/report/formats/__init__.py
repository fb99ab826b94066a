"""Tables and text in each format. Whatever a user named stays text in all of them."""
