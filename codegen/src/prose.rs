//! Descriptions as rustdoc. Prose, lists, inline code and web links survive; nothing else can
//! become a doctest, a broken link or HTML.

/// The lines of a doc comment. For plain prose they are the description's own lines.
pub(crate) fn rustdoc(description: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let (mut in_fence, mut in_examples, mut indent) = (false, false, 0);
    for line in description.lines() {
        let line = line.trim().trim_start_matches(['>', ' ']);
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        in_fence ^= is_fence;
        in_examples = (in_examples || line.starts_with("{{% examples")) && !line.starts_with("{{% /examples");
        let is_markup =
            line.starts_with("{{%") || line.starts_with("<!--") || !line.contains(char::is_alphanumeric);
        if is_fence || in_fence || in_examples || is_markup {
            indent = 0;
            if lines.last().is_some_and(|last| !last.is_empty()) {
                lines.push(String::new());
            }
            continue;
        }
        let (marker, text) = split_marker(line);
        // A second marker would nest a block, whose indentation could then be read as code.
        let text = match split_marker(text) {
            ("", _) => inline(text),
            (nested, rest) => {
                let (digits, sign) =
                    nested.split_at(nested.trim_end_matches(|c: char| !c.is_ascii_digit()).len());
                format!("{digits}\\{sign} {}", inline(rest))
            }
        };
        lines.push(if marker.is_empty() {
            format!("{:indent$}{text}", "")
        } else {
            format!("{marker} {text}")
        });
        if marker.starts_with('#') {
            indent = 0;
        } else if !marker.is_empty() {
            indent = marker.len() + 1;
        }
    }
    // The heading of examples that were dropped has nothing under it.
    while lines.pop_if(|last| last.is_empty() || split_marker(last).0.starts_with('#')).is_some() {}
    lines
}

/// Splits off what makes a line a list item or a heading.
fn split_marker(line: &str) -> (&str, &str) {
    let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let number = first.strip_suffix(['.', ')']).unwrap_or_default();
    let is_number = (1..10).contains(&number.len()) && number.bytes().all(|byte| byte.is_ascii_digit());
    let is_heading = (1..7).contains(&first.len()) && first.bytes().all(|byte| byte == b'#');
    if matches!(first, "-" | "*" | "+") || is_number || is_heading {
        (first, rest.trim_start())
    } else {
        ("", line)
    }
}

/// Control and direction characters are errors in a comment. Combining marks and joiners are part
/// of words in many scripts.
fn is_text(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // A combining mark is escaped only where nothing comes before it.
    matches!(c, '\u{200c}' | '\u{200d}') || String::from_iter(['a', c]).escape_debug().count() == 2
}

fn inline(line: &str) -> String {
    let line: String = line.chars().map(|c| if is_text(c) { c } else { ' ' }).collect();
    let (mut rest, mut safe) = (line.trim(), String::with_capacity(line.len()));
    while let Some(c) = rest.chars().next() {
        let kept = match c {
            '`' => code_span(rest),
            '[' => web_link(rest),
            _ => None,
        };
        let length = if let Some(length) = kept {
            safe.push_str(&rest[..length]);
            length
        } else if let Some(length) = address(rest) {
            safe.extend(["<", &rest[..length], ">"]);
            length
        } else {
            let starts_block = (safe.is_empty() && c == '>') || rest.starts_with("~~");
            if starts_block || matches!(c, '`' | '[' | ']' | '<' | '\\') || rest.starts_with("://") {
                safe.push('\\');
            }
            safe.push(c);
            c.len_utf8()
        };
        rest = &rest[length..];
    }
    safe
}

/// The length of the inline code at the start of `text`.
fn code_span(text: &str) -> Option<usize> {
    let length = text[1..].find('`').filter(|length| *length > 0)? + 2;
    (!text[length..].starts_with('`')).then_some(length)
}

/// The length of the `[label](address)` at the start of `text`.
fn web_link(text: &str) -> Option<usize> {
    let label = text[1..].find(['[', ']', '<', '\\', '`', ':']).filter(|length| *length > 0)?;
    let target = text[1 + label..].strip_prefix("](")?;
    let length = address(target)?;
    target[length..].starts_with(')').then_some(label + length + 4)
}

/// The length of the web address at the start of `text`, without the punctuation after it.
fn address(text: &str) -> Option<usize> {
    let rest = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-._~:/?#@!$&+,;=%".contains(c));
    let body = rest[..end.unwrap_or(rest.len())].trim_end_matches(['.', ',', ';', ':', '!', '?']);
    (!body.is_empty()).then_some(text.len() - rest.len() + body.len())
}

#[cfg(test)]
mod tests {
    use super::rustdoc;

    #[test]
    fn plain_prose_is_kept() {
        let prose = "Uses `a[0]`, see [the docs](https://example.com/a).\n\n- one\n  more\n- two";
        assert_eq!(rustdoc(prose).join("\n"), prose);
    }

    #[test]
    fn combining_marks_and_joiners_are_kept() {
        for prose in ["Cafe\u{301}", "संसाधन का नाम", "ชื่อ", "می\u{200c}شود"]
        {
            assert_eq!(rustdoc(prose), [prose]);
        }
    }

    #[test]
    fn nothing_becomes_code_a_link_or_html() {
        let cases = [
            ("Run:\n```rust\npanic!()\n```\nDone.", "Run:\n\nDone."),
            ("A\n\n    panic!()", "A\n\npanic!()"),
            ("-      panic!()", "- panic!()"),
            ("- ```rust", "- \\`\\`\\`rust"),
            ("- 1.      x", "- 1\\. x"),
            ("[Foo] <b> at https://a.example/b.", "\\[Foo\\] \\<b> at <https://a.example/b>."),
            ("a\u{202e}b\rc", "a b c"),
            ("Text\n## Example Usage\n{{% examples %}}\nx\n{{% /examples %}}", "Text"),
        ];
        for (description, expected) in cases {
            assert_eq!(rustdoc(description).join("\n"), expected);
        }
    }
}
