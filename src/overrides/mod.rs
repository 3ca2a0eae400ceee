//! Override files: JSON patches and type filters.
