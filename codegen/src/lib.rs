//! The Sutler generator and the sutler command.
