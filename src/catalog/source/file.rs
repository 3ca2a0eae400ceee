//! Reads and decodes the files that users give us, within a size limit.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Reads a file as text: gzipped or not, in UTF-8 or, with a byte-order mark, UTF-16.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String, Diagnostic> {
    decode(&path.display().to_string(), read_bytes(path, limit)?, limit)
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let name = path.display().to_string();
    let file = std::fs::File::open(path).map_err(|error| unreadable(&name, &error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read_to_limit(&name, file, size, limit)
}

/// Reads all of `reader`, which is expected to give `size` bytes and must give no more than `limit`.
pub(crate) fn read_to_limit(name: &str, reader: impl Read, size: u64, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    check_size(name, size, limit)?;
    let mut bytes = Vec::with_capacity(size as usize + 1);
    reader.take(limit + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    check_size(name, bytes.len() as u64, limit).map(|()| bytes)
}

pub(in crate::catalog) fn check_size(name: &str, size: u64, limit: u64) -> Result<(), Diagnostic> {
    let too_large = || Diagnostic::in_file(name, format!("is larger than the limit of {}", limits::mebibytes(limit)));
    if size > limit { Err(too_large()) } else { Ok(()) }
}

/// Decodes a file's bytes as [`read_text`] does.
pub(crate) fn decode(name: &str, bytes: Vec<u8>, limit: u64) -> Result<String, Diagnostic> {
    decode_counted(name, &bytes, limit, &|_| ())
}

/// Like [`decode`], and calls `count` with the number of bytes each time that some are decompressed.
pub(super) fn decode_counted<Text: for<'a> From<Cow<'a, str>>>(
    name: &str,
    bytes: &[u8],
    limit: u64,
    count: &dyn Fn(usize),
) -> Result<Text, Diagnostic> {
    let bytes: Cow<[u8]> = match bytes.starts_with(&GZIP_MAGIC) {
        true => read_to_limit(name, Counted(flate2::read::MultiGzDecoder::new(bytes), count), 0, limit)?.into(),
        false => bytes.into(),
    };
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if !is_malformed && !text.contains('\0') {
        return Ok(text.into());
    }
    let before = text.split(['\0', char::REPLACEMENT_CHARACTER]).next().unwrap_or_default();
    let (line, column) = position_after(before);
    Err(Diagnostic::in_file(name, format!("is not {} text", encoding.name()))
        .at(line, column)
        .hint("save the file as UTF-8".to_owned()))
}

/// A reader that tells a function how many bytes each read gave.
pub(in crate::catalog) struct Counted<'a, R>(pub R, pub &'a dyn Fn(usize));

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&read| self.1(read))
    }
}

/// The line and column at the end of the text `before`. Columns count characters, not bytes.
pub(crate) fn position_after(before: &str) -> (usize, usize) {
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, last_line.chars().count() + 1)
}

pub(crate) fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::NotFound => Diagnostic::in_file(name, "does not exist"),
        _ => Diagnostic::in_file(name, format!("cannot be read: {error}")),
    }
}
