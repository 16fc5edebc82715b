"""One module a format: samples in, and models in and out."""
