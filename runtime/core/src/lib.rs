//! Values, descriptors and the rules that Sutler applies under every engine.
