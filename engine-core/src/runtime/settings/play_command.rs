//! The command that the editor's Play runs. Nothing here runs it.

use std::ffi::OsString;

use crate::text;

/// In characters. All of a command is shown to whoever is asked to allow it.
const MAX_LENGTH: usize = 2000;

/// What only a shell would understand, as a word of its own.
const SHELL_OPERATORS: [&str; 9] = ["&&", "||", "|", "&", ";", ">", ">>", "<", "2>&1"];

/// Something that the editor fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder {
    /// The level's path from the project's root.
    Level,
    /// The level's whole path.
    LevelFile,
    /// The project's folder.
    Project,
    /// The folder that this user builds the project into.
    Build,
    /// `X,Y,Z,YAW,PITCH`, as the player's `--from` takes it.
    Camera,
    /// The camera's `X,Y,Z`.
    Position,
    /// The `X,Y,Z` of where the camera looks, of length 1.
    Direction,
    /// The camera's turn about Y, in degrees.
    Yaw,
    /// How far the camera looks up, in degrees.
    Pitch,
    /// The id of the selected Player start, or nothing.
    Start,
    /// `1` for Play from here, and otherwise `0`.
    FromHere,
}

const PLACEHOLDERS: [(&str, Placeholder); 11] = [
    ("level", Placeholder::Level),
    ("level_file", Placeholder::LevelFile),
    ("project", Placeholder::Project),
    ("build", Placeholder::Build),
    ("camera", Placeholder::Camera),
    ("position", Placeholder::Position),
    ("direction", Placeholder::Direction),
    ("yaw", Placeholder::Yaw),
    ("pitch", Placeholder::Pitch),
    ("start", Placeholder::Start),
    ("from_here", Placeholder::FromHere),
];

#[derive(Clone, Debug)]
enum Piece {
    Letter(char),
    Placeholder(Placeholder),
}

/// A program and its arguments. It is split before anything is filled in, so no value can start another argument.
#[derive(Clone, Debug)]
pub struct PlayCommand {
    words: Vec<Vec<Piece>>,
}

impl PlayCommand {
    /// Splits at spaces outside quotes. A backslash is itself, as paths on Windows need. `None` for a blank line.
    pub fn parse(line: &str) -> Result<Option<Self>, String> {
        if line.chars().count() > MAX_LENGTH {
            return Err(format!("the play command is over the limit of {MAX_LENGTH} characters; put it in a script"));
        }
        let mut words = Vec::new();
        let mut rest = line.trim_ascii_start();
        while !rest.is_empty() {
            let (word, after) = first_word(rest)?;
            let written = &rest[..rest.len() - after.len()];
            if SHELL_OPERATORS.contains(&written) {
                return Err(format!("the play command runs with no shell, so `{written}` cannot work; use a script"));
            }
            words.push(word);
            rest = after.trim_ascii_start();
        }
        if words.is_empty() { Ok(None) } else { Ok(Some(Self { words })) }
    }

    /// Whether it is anywhere in the command.
    pub fn has(&self, placeholder: Placeholder) -> bool {
        self.words.iter().flatten().any(|piece| matches!(piece, Piece::Placeholder(own) if *own == placeholder))
    }

    /// The program, and then each argument.
    pub fn filled(&self, value_of: impl Fn(Placeholder) -> OsString) -> Vec<OsString> {
        let mut filled = Vec::new();
        for word in &self.words {
            let mut text = OsString::new();
            for piece in word {
                match piece {
                    Piece::Letter(letter) => text.push(letter.to_string()),
                    Piece::Placeholder(placeholder) => text.push(value_of(*placeholder)),
                }
            }
            filled.push(text);
        }
        filled
    }
}

/// The word that `rest` starts with, and what follows it.
fn first_word(mut rest: &str) -> Result<(Vec<Piece>, &str), String> {
    let mut word = Vec::new();
    let mut open_quote = None;
    while let Some(letter) = rest.chars().next() {
        if open_quote.is_none() && letter.is_ascii_whitespace() {
            break;
        }
        if let Some((name, after)) = braced_name(rest) {
            word.push(Piece::Placeholder(placeholder_named(name)?));
            rest = after;
            continue;
        }
        match letter {
            '"' | '\'' if open_quote.is_none() => open_quote = Some(letter),
            _ if open_quote == Some(letter) => open_quote = None,
            _ => word.push(Piece::Letter(letter)),
        }
        rest = &rest[letter.len_utf8()..];
    }
    match open_quote {
        Some(quote) => Err(format!("the play command has a {quote} that is never closed")),
        None => Ok((word, rest)),
    }
}

/// The lower-case name in braces that `text` starts with, and what follows. Other braces, as in JSON, are text.
fn braced_name(text: &str) -> Option<(&str, &str)> {
    let (name, after) = text.strip_prefix('{')?.split_once('}')?;
    let is_name = !name.is_empty() && name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
    is_name.then_some((name, after))
}

fn placeholder_named(name: &str) -> Result<Placeholder, String> {
    if let Some((_, placeholder)) = PLACEHOLDERS.iter().find(|(known, _)| *known == name) {
        return Ok(*placeholder);
    }
    let known = text::listed(PLACEHOLDERS.map(|(known, _)| format!("{{{known}}}")));
    Err(format!("the play command has {{{name}}}, which is not known; the placeholders are {known}"))
}
