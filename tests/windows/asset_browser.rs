use std::fs;

use fixtures::{id, level, png, square, textured_square, write, write_asset};
use glam::ivec2;

use crate::desktop::{Desktop, wait_for};

const LEVEL_EDITOR: &str = env!("CARGO_BIN_EXE_quintet-level");
const BROWSER: &str = env!("CARGO_BIN_EXE_quintet-assets");

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn a_model_is_dragged_from_the_browser_into_the_level_editor() {
    let mut desktop = Desktop::start();
    write_asset(&desktop.project(), "my kit/grüne Tür.gltf", 7, "Model", square([0.0, 1.0, 0.0]).to_string());
    let file = write(&desktop.project(), "levels/hall.level.ron", level(&[]));
    let editor = desktop.open(LEVEL_EDITOR, &file);
    desktop.tile(&editor, 1);
    let browser = desktop.open(BROWSER, &desktop.project());
    desktop.tile(&browser, 0);
    desktop.xdo("type gr");
    let green = |is_left: bool, least| desktop.find([0, 255, 0], 2, least, |at| (at.x < 800) == is_left);
    desktop.drag(wait_for("the thumbnail", || green(true, 300)), ivec2(1200, 380));
    wait_for("the model under the pointer, before it is dropped", || green(false, 30));
    desktop.xdo("mouseup 1");
    desktop.wait_until_dirty(&editor, true);
    desktop.activate(&editor);
    desktop.xdo("key ctrl+s");
    desktop.wait_until_dirty(&editor, false);
    assert_eq!(fs::read_to_string(&file).unwrap().matches(&format!("model: \"{}\"", id(7))).count(), 1);

    desktop.activate(&browser);
    desktop.click(wait_for("the thumbnail", || green(true, 300)));
    desktop.rest(&browser);
    desktop.xdo("key ctrl+c");
    desktop.activate(&editor);
    desktop.xdo("key ctrl+v");
    desktop.wait_until_dirty(&editor, true);
    desktop.xdo("key ctrl+s");
    desktop.wait_until_dirty(&editor, false);
    assert_eq!(fs::read_to_string(&file).unwrap().matches(&format!("model: \"{}\"", id(7))).count(), 2);
    desktop.quit(&editor);
    desktop.activate(&browser);
    desktop.quit(&browser);
}

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn a_texture_changed_on_disk_reaches_a_level_opened_from_the_browser() {
    let mut desktop = Desktop::start();
    let texture = write(&desktop.project(), "kit/ünd paint.png", png([10, 200, 220, 255]));
    write_asset(&desktop.project(), "kit/sign.gltf", 7, "Model", textured_square("ünd%20paint.png").to_string());
    write(&desktop.project(), "levels/hall.level.ron", level(&[(1, r#"Mesh: (model: "@7")"#)]));
    let browser = desktop.open(BROWSER, &desktop.project());
    desktop.xdo("type hall");
    desktop.rest(&browser);
    desktop.xdo("key Return Return");
    let id = wait_for("the level editor", || {
        desktop.xdo("search --onlyvisible --name ^hall").lines().next().map(str::to_owned)
    });
    let editor = crate::desktop::Window { process: desktop.xdo(&format!("getwindowpid {id}")).parse().unwrap(), id };
    desktop.activate(&browser);
    desktop.quit(&browser);

    desktop.patch([10, 200, 220]);
    fs::write(&texture, b"half written").unwrap();
    desktop.rest(&editor);
    desktop.patch([10, 200, 220]);
    fs::write(&texture, png([240, 120, 10, 255])).unwrap();
    desktop.patch([240, 120, 10]);
    assert!(!desktop.title(&editor).contains('*'));
    desktop.activate(&editor);
    desktop.xdo("key ctrl+q");
}
