//! What a typeset string is made of, and the numbering of its arguments.

use super::form::Form;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Form(Form),
    /// `%s` or `{}`, with where it stood in the string.
    Unnumbered(String, usize),
    /// `@:key`.
    Link(String),
}

/// Writes `@:key` as `@:{'key'}` where what now follows it would be read as more of its key.
pub fn close_links(pieces: &mut [Piece]) {
    for next in 1..pieces.len() {
        let is_ended = matches!(&pieces[next], Piece::Text(text) if text.starts_with([' ', '|']));
        if let Piece::Link(link) = &mut pieces[next - 1]
            && !is_ended
            && let Some((start, key)) = link.split_once(':')
        {
            *link = format!("{start}:{{'{key}'}}");
        }
    }
}

/// Deals `%s` and its like out among their places in the order that they had. Returns whether any moved.
pub fn restore_order(pieces: &mut [Piece]) -> bool {
    let mut places = Vec::new();
    let mut arguments = Vec::new();
    for (place, piece) in pieces.iter().enumerate() {
        if let Piece::Unnumbered(spelling, offset) = piece
            && spelling.starts_with('%')
        {
            places.push(place);
            arguments.push((*offset, spelling.clone()));
        }
    }
    let was_in_order = arguments.is_sorted();
    arguments.sort();
    for (place, (offset, spelling)) in places.into_iter().zip(arguments) {
        pieces[place] = Piece::Unnumbered(spelling, offset);
    }
    !was_in_order
}

/// Gives `%s` and `{}` the numbers of their arguments, if they no longer stand in order. Returns whether it did.
pub fn number_arguments(pieces: &mut [Piece]) -> bool {
    let mut is_changed = false;
    for sign in ['%', '{'] {
        let mut arguments = Vec::new();
        for piece in pieces.iter_mut() {
            if let Piece::Unnumbered(spelling, offset) = piece
                && spelling.starts_with(sign)
            {
                arguments.push((*offset, spelling));
            }
        }
        if arguments.is_sorted_by_key(|(offset, _)| *offset) {
            continue;
        }
        arguments.sort_by_key(|(offset, _)| *offset);
        let mut taken = 0;
        for (_, spelling) in arguments {
            *spelling = numbered(spelling, &mut taken);
        }
        is_changed = true;
    }
    is_changed
}

/// `taken` counts the arguments before it.
fn numbered(spelling: &str, taken: &mut usize) -> String {
    if let Some(rest) = spelling.strip_prefix('{') {
        *taken += 1;
        return format!("{{{}{rest}", *taken - 1);
    }
    // A star takes an argument of its own, before the value.
    let mut rest = String::new();
    for letter in spelling.chars().skip(1) {
        rest.push(letter);
        if letter == '*' {
            *taken += 1;
            rest.push_str(&format!("{taken}$"));
        }
    }
    *taken += 1;
    format!("%{taken}${rest}")
}
