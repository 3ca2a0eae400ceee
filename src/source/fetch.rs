//! Downloading the schemas of a region.
