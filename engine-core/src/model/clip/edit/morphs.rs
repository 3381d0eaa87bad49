//! Mirrors morph weights, by the left and right in their names.

use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::model::clip::Channel;

const SIDES: [[&str; 2]; 5] = [["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"], ["l", "r"], ["L", "R"]];

/// The words of a name, and what lies between them: `eyeBlink_L` gives `eye`, `Blink`, `_` and `L`.
fn pieces(name: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut letters = name.char_indices().peekable();
    while let Some((index, letter)) = letters.next() {
        let end = index + letter.len_utf8();
        let ends_piece = letters.peek().is_none_or(|(next_index, next)| {
            let starts_word = name[next_index + next.len_utf8()..].starts_with(char::is_lowercase);
            let is_new_word = next.is_uppercase() && (letter.is_lowercase() || starts_word);
            letter.is_alphabetic() != next.is_alphabetic() || is_new_word
        });
        if ends_piece {
            pieces.push(&name[start..end]);
            start = end;
        }
    }
    pieces
}

/// The name with left and right exchanged.
fn other_side(name: &str) -> String {
    let mut other = String::new();
    for piece in pieces(name) {
        match SIDES.iter().find(|pair| pair.contains(&piece)) {
            Some([left, right]) => other.push_str(if piece == *left { right } else { left }),
            None => other.push_str(piece),
        }
    }
    other
}

/// Gives the weights to the node `to`, each to the morph of the other side.
pub fn reflect_morphs(model: &Model, channel: &mut Channel, to: usize) {
    let names_of = |node: usize| model.nodes[node].mesh.map_or(&[][..], |mesh| &model.meshes[mesh].morph_names);
    let given = names_of(channel.node);
    let places: FxHashMap<_, _> = given.iter().enumerate().map(|(place, name)| (name.as_str(), place)).collect();
    let named = |name: &str| places.get(name).copied();
    let wanted = names_of(to);
    let source_of = |place: usize| {
        let name = wanted.get(place).filter(|name| !name.is_empty());
        name.and_then(|name| named(&other_side(name)).or_else(|| named(name))).unwrap_or(place)
    };
    let width = if to == channel.node { channel.width } else { model.nodes[to].weights.len().max(1) };
    let sources: Vec<_> = (0..width).map(source_of).collect();
    let mut values = Vec::new();
    for key in channel.values.chunks_exact(channel.width) {
        values.extend(sources.iter().map(|source| key.get(*source).copied().unwrap_or(0.0)));
    }
    channel.node = to;
    channel.width = width;
    channel.values = values;
}
