use engine_core::font::FontData;
use glam::ivec2;

use crate::desktop::Desktop;

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn a_rectangle_is_drawn_and_assigned() {
    let mut desktop = Desktop::start();
    let cyan = [0, 255, 255];
    let sheet = desktop.project().join("sheet.png");
    let mut page = image::RgbaImage::new(128, 128);
    image::imageops::replace(&mut page, &image::RgbaImage::from_pixel(8, 8, [0, 255, 255, 255].into()), 60, 60);
    page.save(&sheet).unwrap();
    let window = desktop.open(env!("CARGO_BIN_EXE_quintet-font"), &sheet);
    let ink = desktop.patch(cyan);
    desktop.xdo("key d");
    desktop.drag(ink - ivec2(40, 60), ink + ivec2(40, 60));
    desktop.xdo("mouseup 1");
    desktop.wait_until_dirty(&window, true);
    desktop.xdo("key t");
    desktop.rest(&window);
    desktop.xdo("key shift+q");
    desktop.rest(&window);
    desktop.xdo("key ctrl+s");
    desktop.wait_until_dirty(&window, false);
    let (_, glyph) = FontData::read(&desktop.project().join("sheet.font.ron")).unwrap().0.glyphs.remove(0);
    assert!(
        glyph.character.0 == "Q"
            && glyph.area().contains(ivec2(60, 60))
            && glyph.area().contains(ivec2(67, 67))
            && glyph.height > glyph.width + 5,
        "{glyph:?}"
    );
}
