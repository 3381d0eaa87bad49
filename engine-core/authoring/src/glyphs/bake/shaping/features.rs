//! OpenType features: those that a shaper switches on, and those that a user chooses.

use std::collections::BTreeSet;

use skrifa::Tag;

use super::scripts::is_complex;

const FOR_ANY_SCRIPT: &str =
    "rvrn ltra ltrm rtla rtlm rand ccmp locl rlig calt clig liga rclt abvm blwm mark mkmk curs dist kern";
/// Those of the shapers for Arabic, Hangul and the scripts of South and South-East Asia.
const FOR_COMPLEX_SCRIPTS: &str = "stch isol fina fin2 fin3 medi med2 init mset ljmo vjmo tjmo nukt akhn rphf rkrf \
    pref blwf abvf half pstf vatu cjct cfar pres abvs blws psts haln";
/// These apply only to digits around a fraction slash.
const FOR_FRACTIONS: &str = "frac numr dnom";
const FRACTION_SLASH: char = '\u{2044}';

/// Reads a list such as `smcp, -liga, salt=2` into tags and values. Of two mentions of a feature, the last counts.
pub fn parse_features(text: &str) -> Result<Vec<(String, u32)>, String> {
    let mut features = Vec::<(String, u32)>::new();
    for word in text.split(|it: char| it == ',' || it.is_whitespace()).filter(|word| !word.is_empty()) {
        let (tag, value) = match (word.split_once('='), word.strip_prefix('-')) {
            (Some((tag, value)), _) => (tag, value.parse().ok()),
            (None, Some(tag)) => (tag, Some(0)),
            (None, None) => (word.trim_start_matches('+'), Some(1)),
        };
        let is_tag = tag.len() == 4 && tag.chars().all(|it| it.is_ascii_alphanumeric());
        let refusal = || format!("\"{word}\" is not an OpenType feature, such as smcp, -liga or salt=2");
        if !is_tag {
            return Err(refusal());
        }
        features.retain(|(known, _)| known != tag);
        features.push((tag.to_owned(), value.ok_or_else(refusal)?));
    }
    Ok(features)
}

/// As HarfBuzz reads them.
pub fn spelled(features: &[(String, u32)]) -> String {
    let word = |(tag, value): &(String, u32)| match value {
        0 => format!("-{tag}"),
        1 => tag.clone(),
        _ => format!("{tag}={value}"),
    };
    features.iter().map(word).collect::<Vec<_>>().join(",")
}

/// Whether a shaper switches it on by itself, in a script that has it.
pub fn is_default(tag: &str) -> bool {
    FOR_ANY_SCRIPT.split(' ').chain(FOR_COMPLEX_SCRIPTS.split(' ')).any(|known| known == tag)
}

/// Those that may be applied to a text of `characters`.
pub fn active(characters: &BTreeSet<char>, chosen: &[(String, u32)]) -> BTreeSet<Tag> {
    let mut tags: BTreeSet<_> = FOR_ANY_SCRIPT.split(' ').collect();
    for (tag, value) in chosen {
        if *value == 0 {
            tags.remove(tag.as_str());
        } else {
            tags.insert(tag.as_str());
        }
    }
    // The shaper switches these on glyph by glyph, so they cannot be counted on to be off.
    if characters.iter().copied().any(is_complex) {
        tags.extend(FOR_COMPLEX_SCRIPTS.split(' '));
    }
    if characters.contains(&FRACTION_SLASH) {
        tags.extend(FOR_FRACTIONS.split(' '));
    }
    tags.into_iter().filter_map(|tag| Tag::new_checked(tag.as_bytes()).ok()).collect()
}
