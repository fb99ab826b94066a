"""What each kind of job does. Only the worker imports these, and the libraries that they need."""
