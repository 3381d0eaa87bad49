//! Identifiers for the project's names.
//!
//! A name keeps its spelling, since any change of case would let two names become one. What an identifier is depends on
//! its own name or path alone, so declaring something else never changes it.

use engine_core::assets::AssetKind;
use engine_core::text;
use rustc_hash::FxHashSet;

/// Well within what any compiler takes, even with a prefix.
const MAX_LENGTH: usize = 200;
/// How much of a name is kept before its hash.
const MAX_STEM: usize = 48;
const HASH_DIGITS: usize = 8;

/// Where an identifier is to stand.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// At the top of the file: a component, or a type, variant or flag by its whole path.
    Type,
    /// In the type with this identifier.
    Field {
        owner: &'a str,
    },
    /// A variant or a flag, in its type.
    Choice,
    Graph,
    /// A parameter, state, event or curve, in its graph.
    Constant,
}

/// Whether a language, or the code that is generated in it, has another use for an identifier.
pub type IsReserved<'a> = &'a dyn Fn(Role, &str) -> bool;

/// Whether `word` is among those that `list` parts with spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Whether it is ASCII words with single underscores between them, and does not look as if it had been given a hash.
pub fn is_plain(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|letter| letter.is_ascii_alphanumeric());
    let is_hash = |digits: &str| digits.len() == HASH_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    name.len() <= MAX_LENGTH
        && name.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && name.split('_').all(is_word)
        && !name.rsplit_once("_x").is_some_and(|(_, digits)| is_hash(digits))
}

fn starts_with_digit(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_ascii_digit())
}

/// Whether it is plain, or would be if it did not start with a digit.
fn is_plain_after_prefix(name: &str) -> bool {
    if starts_with_digit(name) { is_plain(&format!("n{name}")) } else { is_plain(name) }
}

/// An identifier without the underscore that only its first digit needed.
pub fn after_prefix(identifier: &str) -> &str {
    identifier.strip_prefix('_').filter(|rest| starts_with_digit(rest)).unwrap_or(identifier)
}

fn is_number(name: &str) -> bool {
    (1..=MAX_LENGTH).contains(&name.len()) && name.bytes().all(|digit| digit.is_ascii_digit())
}

/// What letters and digits `path` has, and then a hash of all of it.
fn hashed(path: &[&str]) -> String {
    let whole = path.join("/");
    let words = whole.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("_");
    if !stem.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        stem.insert(0, 'n');
    }
    stem.truncate(MAX_STEM);
    let hash = text::content_hash(whole.as_bytes()) as u32;
    format!("{}_x{hash:0HASH_DIGITS$x}", stem.trim_end_matches('_'))
}

/// For a field, a choice or a constant.
pub fn member(name: &str, role: Role, is_reserved: IsReserved) -> String {
    if is_number(name) || (starts_with_digit(name) && is_plain_after_prefix(name)) {
        return format!("_{name}");
    }
    // The keys that maps have for their compiler start with an underscore.
    let after_underscore = name.strip_prefix('_').filter(|rest| rest.starts_with(char::is_lowercase));
    let is_identifier = is_plain(after_underscore.unwrap_or(name));
    if is_identifier && !is_reserved(role, name) {
        return name.to_owned();
    }
    let joined = name.replace(' ', "_");
    if starts_with_digit(name) && !name.contains('_') && is_plain_after_prefix(&joined) {
        return format!("_{joined}_");
    }
    let is_phrase = !name.contains('_') && is_plain(&joined) && !is_reserved(role, &joined);
    let marked = format!("{joined}_");
    if (is_identifier || is_phrase) && !is_reserved(role, &marked) {
        return marked;
    }
    let identifier = hashed(&[name]);
    // A component of the same name has the same hash.
    if is_reserved(role, &identifier) { identifier + "_" } else { identifier }
}

/// How the words of one name in a path begin.
#[derive(Clone, Copy, PartialEq)]
enum Initials {
    Upper,
    Lower,
    /// It is a field's position.
    Digits,
}

impl Initials {
    /// `None` for a name with both cases, which could be taken for two.
    fn of(name: &str) -> Option<Self> {
        let has = |case: fn(char) -> bool| name.split('_').any(|word| word.starts_with(case));
        match (has(char::is_uppercase), has(char::is_lowercase)) {
            _ if is_number(name) => Some(Self::Digits),
            (true, false) if is_plain(name) => Some(Self::Upper),
            (false, true) if is_plain(name) => Some(Self::Lower),
            _ => None,
        }
    }
}

/// The names with an underscore between them, or with two where the case would not show that another name begins.
fn joined(path: &[&str]) -> Option<String> {
    let mut identifier = String::new();
    let mut previous = None;
    for name in path {
        let initials = Initials::of(name)?;
        identifier += match (previous, initials) {
            (None, _) => "",
            (Some(Initials::Upper), Initials::Lower) | (Some(Initials::Lower), Initials::Upper) => "_",
            _ => "__",
        };
        identifier += name;
        previous = Some(initials);
    }
    is_plain(&identifier.replace("__", "_")).then_some(identifier)
}

/// For a component, or for what is declared below one: `Door`, `Door_mode`, `Door_mode_Fast`.
pub fn of_path(path: &[&str], is_reserved: IsReserved) -> String {
    joined(path).filter(|identifier| !is_reserved(Role::Type, identifier)).unwrap_or_else(|| hashed(path))
}

/// `Characters_Hero` for `characters/hero.anim.ron`. A project's paths never differ by case alone.
pub fn of_graph(path: &str, is_reserved: IsReserved) -> String {
    let mut names: Vec<&str> = path.split('/').collect();
    names.pop();
    names.push(AssetKind::title(path));
    let mut identifier = String::new();
    for letter in names.join("/").chars() {
        match identifier.chars().last() {
            // A digit has no case to show that another name begins, and cannot begin an identifier.
            None | Some('/') if letter.is_ascii_digit() => identifier.extend(['_', letter]),
            None | Some('/') => identifier.push(letter.to_ascii_uppercase()),
            Some('_') => identifier.push(letter.to_ascii_lowercase()),
            _ => identifier.push(letter),
        }
    }
    let identifier = identifier.replace('/', "_");
    let is_whole_plain = is_plain_after_prefix(&after_prefix(&identifier).replace("__", "_"));
    if names.iter().all(|name| is_plain_after_prefix(name)) && is_whole_plain && !is_reserved(Role::Graph, &identifier)
    {
        return identifier;
    }
    hashed(&names)
}

/// The identifiers that stand side by side. Two can be equal only if their hashes are.
#[derive(Default)]
pub struct Scope(FxHashSet<String>);

impl Scope {
    pub fn claim(&mut self, mut identifier: String) -> String {
        while !self.0.insert(identifier.clone()) {
            identifier += "_again";
        }
        identifier
    }
}
