//! Path templates, as in `pathTemplateMatch` and `pathTemplateRewrite`.

const MAX_OPERATORS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Token<'m> {
    Literal(&'m str),
    /// `*`
    Segment,
    /// `**`
    Rest,
    Open(&'m str),
    Close,
}

/// A parsed `pathTemplateMatch`.
pub(crate) struct Template<'m> {
    pub source: &'m str,
    tokens: Vec<Token<'m>>,
    /// The last wildcard's position, and the length of the literal text after it.
    last_wildcard: Option<(usize, usize)>,
}

/// The names and values of a template's variables.
pub(crate) type Variables<'m, 'p> = Vec<(&'m str, &'p str)>;

impl<'m> Template<'m> {
    pub fn parse(source: &'m str) -> Result<Self, String> {
        if !source.starts_with('/') {
            return Err("a template starts with /".into());
        }
        let mut tokens = Vec::new();
        let mut operators = 0;
        for piece in pieces(source)? {
            match piece {
                Piece::Text(text) => operators += push_wildcards(text, &mut tokens)?,
                Piece::Braced(variable) => {
                    let (name, pattern) = variable.split_once('=').unwrap_or((variable, "*"));
                    check_variable_name(name)?;
                    if pattern.is_empty() {
                        return Err(format!("the variable {name} has an empty pattern"));
                    }
                    if tokens.contains(&Token::Open(name)) {
                        return Err(format!("the variable {name} appears twice"));
                    }
                    tokens.push(Token::Open(name));
                    push_wildcards(pattern, &mut tokens)?;
                    tokens.push(Token::Close);
                    operators += 1;
                }
            }
            if operators > MAX_OPERATORS {
                return Err(format!("a template has at most {MAX_OPERATORS} variables and wildcards"));
            }
        }
        let last = tokens.iter().rposition(|token| matches!(token, Token::Segment | Token::Rest));
        if tokens[..last.unwrap_or(0)].contains(&Token::Rest) {
            return Err("** must be the last operator".into());
        }
        let literal_length = |token: &Token| match token {
            Token::Literal(text) => text.len(),
            _ => 0,
        };
        let last_wildcard = last.map(|at| (at, tokens[at..].iter().map(literal_length).sum()));
        Ok(Self { source, tokens, last_wildcard })
    }

    /// The text before the first operator, which every matching path starts with.
    pub fn head(&self) -> &'m str {
        self.source.split(['*', '{']).next().unwrap_or_default()
    }

    /// A matching path, with `filler` for each wildcard.
    pub fn example(&self, filler: &str) -> String {
        let text = |token: &Token<'m>| match *token {
            Token::Literal(text) => text,
            Token::Segment | Token::Rest => filler,
            Token::Open(_) | Token::Close => "",
        };
        self.tokens.iter().map(text).collect()
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.tokens.contains(&Token::Open(name))
    }

    /// The variables' values if the template matches `path`.
    pub fn capture<'p>(&self, path: &'p str) -> Option<Variables<'m, 'p>> {
        let mut variables = Vec::new();
        let mut open = ("", path);
        let mut rest = path;
        for (position, token) in self.tokens.iter().enumerate() {
            match *token {
                Token::Literal(text) => rest = rest.strip_prefix(text)?,
                Token::Open(name) => open = (name, rest),
                Token::Close => variables.push((open.0, &open.1[..open.1.len() - rest.len()])),
                Token::Segment | Token::Rest => {
                    let length = match self.last_wildcard {
                        Some((last, tail)) if last == position => rest.len().checked_sub(tail)?,
                        _ => rest.find('/')?,
                    };
                    let (taken, after) = rest.split_at_checked(length)?;
                    if *token == Token::Segment && (taken.is_empty() || taken.contains('/')) {
                        return None;
                    }
                    rest = after;
                }
            }
        }
        rest.is_empty().then_some(variables)
    }

    /// Whether this is like `/a/**` and `path` like `/a`.
    pub fn misses_only_by_slash(&self, path: &str) -> bool {
        self.last_wildcard.is_some_and(|(at, tail)| tail == 0 && self.tokens[at] == Token::Rest)
            && self.capture(&format!("{path}/")).is_some()
    }
}

/// A stretch of a template, outside or inside braces.
pub(crate) enum Piece<'m> {
    Text(&'m str),
    Braced(&'m str),
}

/// A parsed `pathTemplateRewrite`.
pub(crate) struct RewriteTemplate<'m>(Vec<Piece<'m>>);

impl<'m> RewriteTemplate<'m> {
    pub fn parse(source: &'m str) -> Result<Self, String> {
        let template = Self(pieces(source)?);
        template.variables().try_for_each(check_variable_name)?;
        Ok(template)
    }

    pub fn variables(&self) -> impl Iterator<Item = &'m str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Braced(name) => Some(*name),
            Piece::Text(_) => None,
        })
    }

    pub fn ends_with_slash(&self) -> bool {
        matches!(self.0[..], [_, .., Piece::Text(text)] if text.ends_with('/'))
    }

    pub fn fill(&self, variables: &Variables) -> String {
        let value_of = |wanted: &str| variables.iter().find(|(name, _)| *name == wanted);
        self.0
            .iter()
            .map(|piece| match piece {
                Piece::Text(text) => *text,
                Piece::Braced(name) => value_of(name).map_or("", |(_, value)| value),
            })
            .collect()
    }
}

fn pieces(source: &str) -> Result<Vec<Piece<'_>>, String> {
    let mut pieces = Vec::new();
    for (index, part) in source.split('{').enumerate() {
        let mut text = part;
        if index > 0 {
            let (inside, after) = part.split_once('}').ok_or("a { is not closed")?;
            pieces.push(Piece::Braced(inside));
            text = after;
        }
        if text.contains('}') {
            return Err("a } has no {".into());
        }
        if !text.is_empty() {
            pieces.push(Piece::Text(text));
        }
    }
    Ok(pieces)
}

/// Splits `text` into literals and wildcards, and counts the wildcards.
fn push_wildcards<'m>(text: &'m str, tokens: &mut Vec<Token<'m>>) -> Result<usize, String> {
    let mut wildcards = 0;
    let mut rest = text;
    while let Some(star) = rest.find('*') {
        let after = rest[star..].trim_start_matches('*');
        tokens.push(Token::Literal(&rest[..star]));
        tokens.push(match rest.len() - star - after.len() {
            1 => Token::Segment,
            2 => Token::Rest,
            _ => return Err("a wildcard is * or **".into()),
        });
        wildcards += 1;
        rest = after;
    }
    tokens.push(Token::Literal(rest));
    Ok(wildcards)
}

fn check_variable_name(name: &str) -> Result<(), String> {
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_valid {
        return Ok(());
    }
    Err(format!("{name:?} is no variable name: use a letter, then letters, digits and _"))
}
