//! Takes a joint's name apart: `mixamorig:LeftUpLeg`, `DEF-thigh.L.001`, `Bip01 L Thigh` or `lfemur`.

use super::Side;
use crate::model::Node;

/// Only so much of a name's end is read.
const MAX_LETTERS: usize = 200;

/// Words that tell nothing about the part of the body.
const FILLERS: &[&str] = &[
    "bend",
    "bind",
    "bip",
    "biped",
    "bn",
    "bnd",
    "bone",
    "c",
    "cc",
    "def",
    "deform",
    "j",
    "jnt",
    "joint",
    "jt",
    "m",
    "mixamorig",
    "sk",
    "skin",
    "stretch",
    "x",
];

/// Words of joints that steer others, mark a place, or only mend the skin.
const HELPERS: &[&str] = &[
    "control",
    "corrective",
    "ctl",
    "ctrl",
    "end",
    "fk",
    "ik",
    "leaf",
    "master",
    "mch",
    "nub",
    "org",
    "parent",
    "pole",
    "share",
    "site",
    "slot",
    "socket",
    "target",
    "tip",
    "tweak",
    "vis",
];

/// The names of Acclaim's skeletons, which have their side as a first letter and no capitals.
const ACCLAIM_PARTS: &[&str] = &[
    "clavicle", "femur", "fingers", "foot", "hand", "hipjoint", "humerus", "radius", "thumb", "tibia", "toes", "wrist",
];

#[derive(Clone, Debug, Default)]
pub struct JointName {
    /// In lower case, without its side, its numbers and its fillers.
    pub words: Vec<String>,
    pub numbers: Vec<u32>,
    pub side: Option<Side>,
    /// It is one of Rigify's joints that move the skin.
    pub deforms: bool,
    /// An exporter has added it, to lead to a joint that does not start where its parent ends.
    is_filler: bool,
}

/// A name without its namespace, so `mixamorig:Hips` gives `Hips`.
pub fn bare(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

impl JointName {
    pub fn of(node: &Node) -> Self {
        let mut name = Self { is_filler: node.given_name.starts_with("__"), ..Self::default() };
        for word in split(bare(&node.given_name)) {
            name.deforms |= word == "def";
            let (side, rest) = without_side(&word);
            name.side = side.or(name.side);
            if let Ok(number) = rest.parse() {
                name.numbers.push(number);
            } else if !rest.is_empty() && !FILLERS.contains(&rest) {
                name.words.push(rest.to_owned());
            }
        }
        name
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.has(word))
    }

    pub fn is_helper(&self) -> bool {
        self.is_filler || self.has_any(HELPERS)
    }

    /// Whether it takes a share of a limb's twist.
    pub fn is_twist(&self) -> bool {
        let is_named_so = self.words.iter().any(|word| word.ends_with("twist") || word == "roll");
        is_named_so && !self.is_helper()
    }

    /// How many words and numbers it shares with another.
    pub fn likeness(&self, other: &Self) -> usize {
        self.words.iter().filter(|word| other.has(word)).count() + usize::from(self.numbers == other.numbers)
    }

    /// If its last words spell `part`, how many come before them.
    pub fn words_before(&self, part: &str) -> Option<usize> {
        let mut rest = part;
        for (before, word) in self.words.iter().enumerate().rev() {
            rest = rest.strip_suffix(word.as_str())?;
            if rest.is_empty() {
                return Some(before);
            }
        }
        None
    }
}

/// The words and numbers of a name, in lower case. `LHipJoint2` gives `l`, `hip`, `joint` and `2`.
fn split(name: &str) -> Vec<String> {
    let mut letters: Vec<char> = name.chars().rev().take(MAX_LETTERS).collect();
    letters.reverse();
    let mut words = vec![String::new()];
    for (at, &letter) in letters.iter().enumerate() {
        let previous = if at == 0 { ' ' } else { letters[at - 1] };
        let is_before_lower_case = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        let is_capital_start = letter.is_uppercase() && (previous.is_lowercase() || is_before_lower_case);
        if is_capital_start || !previous.is_alphanumeric() || previous.is_numeric() != letter.is_numeric() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut()
            && letter.is_alphanumeric()
        {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn without_side(word: &str) -> (Option<Side>, &str) {
    for side in Side::BOTH {
        if let Some(rest) = word.strip_prefix(side.label()) {
            return (Some(side), rest);
        }
        if let Some(rest) = word.strip_prefix(&side.label()[..1])
            && (rest.is_empty() || ACCLAIM_PARTS.contains(&rest))
        {
            return (Some(side), rest);
        }
    }
    (None, word)
}
