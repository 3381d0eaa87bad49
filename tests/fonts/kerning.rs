//! GPOS tables whose right kerning takes a shaper to find.

use authoring::font::kern;

use crate::baking::bake;
use crate::common::with_project;
use crate::data;

const X_PLACEMENT: i16 = 1;
const X_ADVANCE: i16 = 4;

fn words(numbers: &[i16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

/// `head`, then each child's label and offset, then the children.
fn table(head: &[i16], children: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = words(head);
    let mut offset = bytes.len() + children.iter().map(|(label, _)| label.len() + 2).sum::<usize>();
    for (label, child) in children {
        bytes.extend(label.bytes().chain(words(&[offset as i16])));
        offset += child.len();
    }
    bytes.extend(children.iter().flat_map(|(_, child)| child));
    bytes
}

/// A lookup for one pair, with one of its two value formats set.
fn pair([first, second]: [char; 2], [first_format, second_format]: [i16; 2], amount: i16) -> Vec<u8> {
    let glyph = |character: char| character as i16 - 31;
    let subtable = words(&[1, 12, first_format, second_format, 1, 18, 1, 1, glyph(first), 1, glyph(second), amount]);
    table(&[2, 0, 1], &[("", subtable)])
}

#[test]
fn a_lookup_counts_once_may_move_the_second_glyph_and_is_not_taken_from_another_language() {
    let language = |feature: i16| words(&[0, -1, 1, feature]);
    let plain = [words(&[4, 0]), language(0)].concat();
    let with_turkish = [words(&[10, 1]), b"TRK ".to_vec(), words(&[18]), language(1), language(2)].concat();
    let scripts = table(&[2], &[("DFLT", plain), ("latn", with_turkish)]);
    let features = [&[0, 1, 0][..], &[0, 2, 0, 1], &[0, 3, 0, 1, 2]].map(|feature| ("kern", words(feature)));
    let lookups = [
        ("", pair(['A', 'V'], [X_ADVANCE, 0], -100)),
        ("", pair(['T', 'A'], [0, X_PLACEMENT], -50)),
        ("", pair(['A', 'V'], [X_ADVANCE, 0], -300)),
    ];
    let gpos = table(&[1, 0], &[("", scripts), ("", table(&[3], &features)), ("", table(&[3], &lookups))]);
    let font = data(&bake(with_project().path(), &fixtures::typeface_with((b"GPOS", gpos)), "--size 100"));
    assert_eq!([[65, 86], [84, 65], [86, 65]].map(|pair| kern::amount(&font, pair)), [-10.0, -5.0, 0.0]);
}
