//! The Strings panel.

use crate::setup::{Window, data, noto, on_typeface, rebake, settings};

fn has(window: &mut Window, character: char) -> bool {
    data(window).glyph(&character.into()).is_some()
}

#[test]
fn a_font_follows_its_table_and_lists_what_each_language_lacks() {
    let (sandbox, mut window) = on_typeface("sans.ttf", noto("NotoSans-Regular.ttf"));
    sandbox.write("strings.csv", "key,ru,th\nYES,Да,ใช่\n");
    rebake(&mut window, |bake| bake.strings.push("strings.csv".into()));
    window.workspace().window.show_panel("panel.strings");
    window.wait_until("the languages are listed", |window| window.shows("Thai (th)"));
    assert!(has(&mut window, 'Д') && !has(&mut window, 'Ж'));

    sandbox.write("strings.csv", "key,ru,th\nYES,Да,ใช่\nBUG,Жук,\n");
    window.wait_until("the new letter is baked", |window| has(window, 'Ж') && window.shows("BUG · ru"));

    window.click("Remove strings.csv");
    window.settle();
    assert!(settings(&mut window).strings.is_empty() && !has(&mut window, 'Д'));
}
