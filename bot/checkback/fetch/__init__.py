"""Reading a web page on behalf of a model, without letting it reach private addresses."""
