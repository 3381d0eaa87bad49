//! Puts a probe before a script's statements, so that the [`Guard`](super::guard::Guard) sees each one run.
//!
//! Rhai's own hooks will not do. Its limits report no line, and its debugger copies the arguments of every call, so each
//! `push` would copy its array. A probe is a `let` whose name holds a line number. Rhai tells of each `let` that it
//! runs, with the variables in scope.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{AST, Engine, ParseError, Position, Token};

const PREFIX: &str = "quintet_line_";
const MAX_EXPRESSION_DEPTH: usize = 64;
/// How much deeper a probe nests than the statement beside it.
const PROBE_DEPTH: usize = 4;

fn statement_for(line: usize) -> String {
    format!("{{let {PREFIX}{line};}};")
}

/// The line that a variable stands for, if it is a probe.
pub fn line_of(variable: &str) -> Option<usize> {
    variable.strip_prefix(PREFIX)?.parse().ok()
}

/// Compiles a script with probes. They add no lines, so errors name the lines of the file.
pub fn compile(text: &str) -> Result<AST, ParseError> {
    let tokens = tokens_of(text)?;
    let first_line = tokens.first().and_then(|(_, position)| position.line()).unwrap_or(1);
    let probed = [statement_for(first_line), with_probes(text, &probes_among(&tokens))].concat();
    parser(MAX_EXPRESSION_DEPTH + PROBE_DEPTH).compile(probed)
}

fn parser(depth: usize) -> Engine {
    let mut engine = Engine::new_raw();
    engine.disable_symbol("eval").disable_symbol("import");
    // So that a misspelt variable is found by compiling, and so by `quintet check`.
    engine.set_strict_variables(true);
    engine.set_max_expr_depths(depth, depth);
    engine
}

/// Only the parser can tell code from the text of an interpolated string, so the tokens are taken as it reads them.
#[expect(deprecated, reason = "Rhai marks this hook as open to change")]
fn tokens_of(text: &str) -> Result<Vec<(Token, Position)>, ParseError> {
    let tokens = Rc::new(RefCell::new(Vec::new()));
    let noted = tokens.clone();
    let mut engine = parser(MAX_EXPRESSION_DEPTH);
    engine.on_parse_token(move |token, position, _| {
        noted.borrow_mut().push((token.clone(), position));
        token
    });
    engine.compile(text)?;
    Ok(tokens.take())
}

struct Probe {
    /// Of the `{` or `;` that it follows.
    after: Position,
    /// Of the statement that it comes before.
    line: usize,
}

/// One at the start of each block, and one after each `;` that has a statement after it.
fn probes_among(tokens: &[(Token, Position)]) -> Vec<Probe> {
    let mut probes: Vec<Option<Probe>> = Vec::new();
    // For each brace that is open, the place of its probe.
    let mut open: Vec<Option<usize>> = Vec::new();
    let mut awaits_cases = false;
    for ((token, position), (next, next_position)) in tokens.iter().zip(tokens.iter().skip(1)) {
        let probe = next_position.line().map(|line| Probe { after: *position, line });
        match token {
            Token::Switch => awaits_cases = true,
            Token::MapStart => open.push(None),
            Token::LeftBrace if awaits_cases && *next == Token::RightBrace => {
                awaits_cases = false;
                open.push(None);
            }
            Token::LeftBrace => {
                open.push(Some(probes.len()));
                probes.push(probe);
            }
            Token::RightBrace => _ = open.pop(),
            // These braces hold the cases of a `switch`, and not statements.
            Token::DoubleArrow => {
                awaits_cases = false;
                if let Some(Some(place)) = open.last() {
                    probes[*place] = None;
                }
            }
            // The last statement of a block is its value, so nothing may follow it.
            Token::SemiColon if !matches!(next, Token::RightBrace | Token::SemiColon | Token::EOF) => {
                probes.push(probe)
            }
            _ => {}
        }
    }
    probes.into_iter().flatten().collect()
}

fn with_probes(text: &str, probes: &[Probe]) -> String {
    let mut probed = String::new();
    let mut probes = probes.iter().peekable();
    for (line, characters) in (1..).zip(text.split_inclusive('\n')) {
        for (column, character) in (1..).zip(characters.chars()) {
            probed.push(character);
            let here = (Some(line), Some(column));
            while let Some(probe) = probes.next_if(|probe| (probe.after.line(), probe.after.position()) <= here) {
                // Rhai counts lines and columns only up to 65,535.
                let is_exact = line.max(column) < usize::from(u16::MAX);
                if is_exact && matches!(character, '{' | ';') {
                    probed.push_str(&statement_for(probe.line));
                }
            }
        }
    }
    probed
}
