//! A client for Compute Engine's URL-map API.
