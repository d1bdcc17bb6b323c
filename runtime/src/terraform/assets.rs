//! Hashing assets and archives, so that editing a file shows in a plan. Pulumi does this itself.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use ring::digest::{Context, SHA256};
use sutler_core::canonical::Comparer;
use sutler_core::descriptor::{FieldSort, Slot};
use sutler_core::typed::special::KIND;
use sutler_core::{Value, fill};

/// Gives each asset and archive that lacks one its hash. That of a file which cannot be read yet
/// is unknown, since another resource may write it during apply.
pub(super) fn hash(slot: Slot, inputs: &mut Value) {
    if !slot.ty.holds(FieldSort::Files) {
        return;
    }
    inputs.rewrite(&mut |value| {
        if !value.get(KIND).is_null() && value.get("hash").is_null() {
            let hash = value.is_known().then(|| digest(value).ok()).flatten();
            value.set("hash", hash.map_or(Value::Unknown, Value::String));
        }
    });
}

/// Forgets the hashes that are still unknown at apply. The handler reports the missing file.
pub(super) fn hash_readable(slot: Slot, inputs: &mut Value) {
    hash(slot, inputs);
    fill::settle(Comparer::new(&Value::Null), slot, inputs, &Value::Null);
}

fn digest(special: &Value) -> io::Result<String> {
    let mut sum = Context::new(&SHA256);
    if let Some(path) = special.get("path").as_str() {
        add_path(&mut sum, Path::new(path))?;
    }
    for text in [special.get("text"), special.get("uri")].into_iter().filter_map(Value::as_str) {
        sum.update(text.as_bytes());
    }
    for (name, asset) in special.get("assets").entries() {
        sum.update(format!("{name}\0{}\0", asset.get("hash")).as_bytes());
    }
    Ok(hex::encode(sum.finish()))
}

fn add_path(sum: &mut Context, path: &Path) -> io::Result<()> {
    if path.is_dir() {
        let mut names =
            fs::read_dir(path)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
        names.sort();
        for name in names {
            let mut inner = Context::new(&SHA256);
            add_path(&mut inner, &path.join(&name))?;
            sum.update(&[name.as_encoded_bytes(), b"\0", inner.finish().as_ref()].concat());
        }
        return Ok(());
    }
    let (mut file, mut buffer) = (fs::File::open(path)?, vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(()),
            count => sum.update(&buffer[..count]),
        }
    }
}
