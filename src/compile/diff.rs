//! Comparing two sources, as a library call.
