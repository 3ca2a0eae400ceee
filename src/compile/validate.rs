//! Checking templates, as a library call.
