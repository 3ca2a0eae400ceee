//! `cfnforge.toml`.
