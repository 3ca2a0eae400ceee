//! The checksum by which a later run notices that a generated file has been edited.
//!
//! Line ends and a byte-order mark do not count, because git and editors change them on their own. Stored records
//! hold these checksums, so a change to the rule is a new version of the record's format.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};

/// The CRC-32 and the length of a text without its carriage returns, as sixteen hexadecimal digits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checksum(String);

impl Checksum {
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let (mut reader, mut summer) = (BufReader::with_capacity(1 << 16, File::open(path)?), Summer::default());
        let mark = "\u{feff}".as_bytes();
        if reader.fill_buf()?.starts_with(mark) {
            reader.consume(mark.len());
        }
        while let piece @ [_, ..] = reader.fill_buf()? {
            summer.add(piece);
            let length = piece.len();
            reader.consume(length);
        }
        Ok(summer.checksum())
    }

    pub fn of_text(text: &str) -> Self {
        let mut summer = Summer::default();
        summer.add(text.as_bytes());
        summer.checksum()
    }
}

/// Computes the [`Checksum`] of a text that arrives in pieces.
#[derive(Default)]
pub(crate) struct Summer(flate2::Crc);

impl Summer {
    pub fn add(&mut self, mut piece: &[u8]) {
        while let Some(index) = memchr::memchr(b'\r', piece) {
            self.0.update(&piece[..index]);
            piece = &piece[index + 1..];
        }
        self.0.update(piece);
    }

    pub fn checksum(&self) -> Checksum {
        Checksum(format!("{:08x}{:08x}", self.0.sum(), self.0.amount()))
    }
}
