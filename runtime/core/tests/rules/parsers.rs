use fastrand::Rng;
use sutler_core::{Number, Path, Step};

use super::*;

fn noise(rng: &mut Rng, pieces: &[&str]) -> String {
    (0..rng.usize(..8)).map(|_| *rng.choice(pieces).unwrap()).collect()
}

const PATH_PIECES: [&str; 11] = ["a", "_", ".", "[", "]", "\"", "\\\"", "*", "0", "é", " "];

#[test]
fn any_path_reads_back_as_it_is_written() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5_000 {
        let step = |_| match rng.u8(..4) {
            0 => Step::Index(rng.usize(..100)),
            1 => Step::Each,
            _ => Step::Key(noise(&mut rng, &PATH_PIECES)),
        };
        let path = Path((0..3).map(step).collect());
        assert_eq!(Path::parse(&path.to_string()), Some(path));
    }
}

#[test]
fn any_text_is_a_path_or_is_refused() {
    let mut rng = Rng::with_seed(2);
    let parsed: Vec<Path> = (0..20_000).filter_map(|_| Path::parse(&noise(&mut rng, &PATH_PIECES))).collect();
    assert!(parsed.len() > 1_000);
    assert!(parsed.iter().all(|path| Path::parse(&path.to_string()).as_ref() == Some(path)));
    assert_eq!(Path::parse(&"[0]".repeat(129)), None);
}

#[test]
fn a_wildcard_path_copies_every_match() {
    let (source, mut target) = (
        value(json!({"r": [{"a": 1, "b": 1}, {"b": 1}]})),
        value(json!({"r": [{"a": 2, "b": 2}, {"a": 2}]})),
    );
    Path::from("r[*].a").copy(&source, &mut target);
    assert_eq!(target, value(json!({"r": [{"a": 1, "b": 2}, {}]})));
}

#[test]
fn any_number_has_one_spelling_that_is_json_and_agrees_with_a_double() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..20_000 {
        let text = noise(&mut rng, &["0", "1", "9", "000", "12345678901234567890", ".", "-", "e", "e-"]);
        let Some(number) = Number::parse(&text) else { continue };
        assert_eq!(number.as_f64(), text.parse::<f64>().unwrap(), "{text}");
        let value = Value::Number(number);
        assert_eq!(Value::from_json(&value.to_json()).unwrap(), value, "{text}");
    }
}

#[test]
fn json_nested_past_the_limit_is_refused() {
    let nested = |depth| Value::from_json(&("[".repeat(depth) + &"]".repeat(depth)));
    assert!(nested(128).is_ok());
    assert!(nested(100_000).unwrap_err().to_string().contains("nested more than 128 levels"));
}

#[test]
fn json_is_read_and_refused_as_serde_json_does() {
    let pieces = [
        "{", "}", "[", "]", "[]", ",", ":", "\"a\":", "\"", "\\", "\\n", "\\u00e9", "\\ud83d", "\\ude00",
        "é", "\n", " ", "0", "1", "-", ".5", "true", "null", "nul", "\"a\"",
    ];
    let (mut rng, mut read) = (Rng::with_seed(4), 0);
    for _ in 0..100_000 {
        let inner = noise(&mut rng, &pieces);
        let text = rng.choice([format!("\"{inner}\""), format!("{{\"a\":{inner}}}"), inner]).unwrap();
        let theirs = serde_json::from_str::<serde_json::Value>(&text).ok().map(Value::from);
        read += usize::from(theirs.is_some());
        assert_eq!(Value::from_json(&text).ok(), theirs, "{text}");
    }
    assert!(read > 5_000, "{read}");
}

#[test]
fn an_error_in_json_names_its_place() {
    let error = Value::from_json("{\n  \"é\": [1 2]\n}").unwrap_err();
    assert_eq!(error.to_string(), "comma or end of sequence expected at line 2 column 11");
    assert_eq!((error.line(), error.column()), (2, 11));
}
