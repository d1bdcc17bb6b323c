//! A loopback emulator of Compute Engine's URL-map API.
