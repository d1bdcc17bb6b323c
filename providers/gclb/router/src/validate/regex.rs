//! Regular expressions.

use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Ast, ErrorKind};

use super::Checker;
use crate::node::Node;
use crate::pattern::Pattern;

const MAX_LENGTH: usize = 250;

impl Checker {
    pub(super) fn regex(&mut self, field: &Node) {
        let source = field.text();
        if source.chars().count() > MAX_LENGTH {
            return self.length(field, MAX_LENGTH);
        }
        let problem = match Parser::new().parse(source) {
            Err(error) if is_invalid_in_re2(error.kind(), source) => {
                field.problem(format!("invalid regular expression: {}", error.kind()))
            }
            Ok(ast) if repeats_group(&ast) => field.doubt("a load balancer may refuse a group that repeats"),
            _ if !Pattern::new(source).is_supported() => field
                .doubt("this regular expression is invalid, or uses syntax that cannot be evaluated offline"),
            _ => return,
        };
        self.report(problem);
    }
}

/// RE2 accepts some things that this parser does not, such as a literal `{`, `\Q…\E` and `\012`.
fn is_invalid_in_re2(error: &ErrorKind, source: &str) -> bool {
    let is_shared_rule = matches!(
        error,
        ErrorKind::GroupUnclosed
            | ErrorKind::GroupUnopened
            | ErrorKind::ClassUnclosed
            | ErrorKind::ClassRangeInvalid
            | ErrorKind::RepetitionMissing
            | ErrorKind::RepetitionCountInvalid
            | ErrorKind::UnsupportedLookAround
            | ErrorKind::UnsupportedBackreference
    );
    let reads_differently = source.contains(r"\Q") || source.contains(r"\0") || source.starts_with('{');
    // In RE2 a `[` inside a class is literal; here it opens another class.
    let nests_classes = *error == ErrorKind::ClassUnclosed && source.contains(']');
    is_shared_rule && !reads_differently && !nests_classes
}

fn repeats_group(ast: &Ast) -> bool {
    match ast {
        Ast::Repetition(repetition) => matches!(*repetition.ast, Ast::Group(_)),
        Ast::Group(group) => repeats_group(&group.ast),
        Ast::Alternation(alternation) => alternation.asts.iter().any(repeats_group),
        Ast::Concat(concat) => concat.asts.iter().any(repeats_group),
        _ => false,
    }
}
