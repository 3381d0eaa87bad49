//! Where lines end, and what becomes of them.

use engine_core::font::{Justify, Layout, LoadedFont, Text};

use super::{assert_near, font, indices, on_page, text};

/// With just the room that `widest` needs.
fn wrapped(font: &LoadedFont, words: &str, widest: &str) -> Layout {
    font.layout(&Text { wrap: Some(font.layout(&text(widest)).size.x + 1.0), ..text(words) })
}

#[test]
fn each_line_is_put_in_order_after_it_is_broken() {
    let font = font("Sans SansHebrew", "אבגדהו abcd");
    assert_eq!(on_page(&wrapped(&font, "אב גד הו", "אב גד")), "דג בא|וה");
    assert_eq!(on_page(&wrapped(&font, "אב ab cd גד", "אב ab cd")), "ab cd בא|דג");
    assert_eq!(on_page(&wrapped(&font, "אבגד ab cd", "אבגד ab")), "ab דגבא|cd");
}

#[test]
fn a_line_is_shaped_as_it_would_be_alone() {
    let font = font("Sans", "AVo-f");
    // The hyphen is kerned against the V, and each A against the V after it.
    for (words, first, second) in [("oo-Vo", "oo-", "Vo"), ("AVAVA", "AVA", "VA"), ("oo\u{ad}oo", "oo\u{ad}-", "oo")] {
        let broken = wrapped(&font, words, first);
        let apart = font.layout(&text(&format!("{first}\n{second}")));
        assert_eq!(indices(&broken), indices(&apart), "{words}");
        for (got, expected) in broken.quads.iter().zip(&apart.quads) {
            assert_eq!(got.line, expected.line, "{words}");
            assert_near(got.advance, expected.advance);
        }
    }
}

#[test]
fn a_long_word_is_cut_between_syllables_and_keeps_its_joined_forms() {
    let font = font("SansThai SansDevanagari SansArabic", "น้ำเก่าที่ क्षत्रि سلم");
    let lines = |words| on_page(&font.layout(&Text { wrap: Some(1.0), ..text(words) }));
    assert_eq!(lines("น้ำที่"), "น|ท");
    assert_eq!(lines("क्षत्रि"), "क|त");
    assert_eq!(on_page(&wrapped(&font, "ที่เก่า", "ที่เก่")), "ท|เกา");
    let mut cut = indices(&font.layout(&Text { wrap: Some(1.0), ..text("سلم") }));
    cut.reverse();
    assert_eq!(cut, indices(&font.layout(&text("سلم"))));
}

#[test]
fn start_and_end_follow_each_paragraph() {
    let font = font("Sans SansHebrew", "aא");
    let laid_out = |justify| font.layout(&Text { justify, ..text("א\na\naaaaa") });
    let starts = |justify| [0, 1].map(|line| laid_out(justify).quads[line].pen.x);
    let [left, right] = [Justify::Left, Justify::Right].map(starts);
    assert_eq!(starts(Justify::Start), [right[0], left[1]]);
    assert_eq!(starts(Justify::End), [left[0], right[1]]);
    let layout = laid_out(Justify::Start);
    assert_eq!(LoadedFont::origin(&Text { justify: Justify::Start, ..text("") }, &layout).x, layout.size.x);
}

#[test]
fn the_longest_text_is_laid_out_to_its_limit() {
    let font = font("Sans SansArabic", "aq\u{307}ب (1)");
    let words = "ب (1) q\u{307} ".repeat(Text::MAX_SHOWN / 8);
    let long = Text { wrap: Some(300.0), ..text(&words) };
    let layout = font.layout(&long);
    assert!(layout.size.x <= 300.01 && layout.absent.is_empty());
    let last = layout.quads.iter().map(|quad| quad.cluster).max().unwrap();
    assert_eq!(long.shown()[last..].chars().count(), 1);
}
