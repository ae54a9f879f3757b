//! Reading files that hold one item per line.

use std::io;
use std::path::Path;

/// Returns the non-empty lines of the file at `path`. A byte-order mark is stripped, and UTF-16
/// with a byte-order mark is transcoded to UTF-8. All other bytes are unchanged.
pub fn read_lines(path: &Path) -> io::Result<Vec<Vec<u8>>> {
    let mut bytes = Vec::new();
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.utf8_passthru(true).strip_bom(true);
    std::fs::File::open(path)
        .and_then(|file| io::copy(&mut decoder.build(file), &mut bytes))
        .map_err(|error| io::Error::other(format!("cannot read {}: {error}", path.display())))?;
    let lines = bytes.split(|&byte| byte == b'\n' || byte == b'\r');
    Ok(lines.filter(|line| !line.is_empty()).map(Vec::from).collect())
}
