//! Archives of one executable, with no time or owner in them.

use std::fs::File;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

const EXECUTABLE: u32 = 0o755;

pub(super) fn zip(file: File, name: &str, binary: &[u8]) -> io::Result<()> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(zip::System::Unix)
        .unix_permissions(EXECUTABLE);
    let mut archive = ZipWriter::new(file);
    archive.start_file(name, options)?;
    archive.write_all(binary)?;
    archive.finish()?.flush()
}

pub(super) fn tarball(file: File, name: &str, binary: &[u8]) -> io::Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_size(binary.len() as u64);
    header.set_mode(EXECUTABLE);
    header.set_uid(0);
    header.set_gid(0);
    let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::default()));
    archive.append_data(&mut header, name, binary)?;
    archive.into_inner()?.finish()?.flush()
}
