use gclb_router::{MAX_MAP_BYTES, parse_map, read_map};
use serde_json::{Value, json};

fn read(bytes: &[u8]) -> Result<Value, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read_map(file.path()).map_err(|error| error.to_string())
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let map = json!({"description": "café\nbar\n", "id": "12", "hostRules": [{"hosts": ["*", "no"]}]});
    let yaml = "---\ndescription: |\n  café\n  bar\nid: '12'\nhostRules:\n- hosts:\n  - '*'\n  - no\n";
    for clean in [yaml, &format!("{map:#}")] {
        let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in
            [clean.into(), marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
        {
            assert_eq!(read(&bytes), Ok(map.clone()));
        }
        assert_eq!(parse_map(&marked), Ok(map.clone()));
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let aliases: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    for (bytes, expected) in [
        (b"{\n\"a\": ,\n}".to_vec(), "line 2"),
        (b"a: 1\nb: c: d\n".to_vec(), "line 2"),
        (b"a: 1\na: 2\n".to_vec(), "duplicate"),
        (b"a: 1\nb: caf\xe9\n".to_vec(), "line 2 is not valid UTF-8"),
        (b"a: 1\n---\na: 2\n".to_vec(), "document"),
        (b"".to_vec(), "found nothing"),
        (b"[{}]".to_vec(), "found a list"),
        (vec![b' '; MAX_MAP_BYTES + 1], "larger than 16 MiB"),
        (vec![b'['; 100_000], "recursion limit"),
        (format!("{}1{}", "{\"a\":".repeat(65), "}".repeat(65)).into(), "nested"),
        (format!("a: {}", "[".repeat(100_000)).into(), "invalid YAML"),
        (format!("a0: &a0 x\n{aliases}").into(), "invalid YAML"),
    ] {
        let error = read(&bytes).unwrap_err();
        assert!(error.contains(expected), "{expected}: {error}");
    }
}
