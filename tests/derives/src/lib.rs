//! Tests of the derives.
