use engine_core::model::Model;

use crate::desktop::{Desktop, wait_for};
use crate::level_editor::EDITOR;

#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn export_on_every_save_follows_the_level() {
    let mut desktop = Desktop::start();
    let records = [(1, r#"name: "Crate", Mesh: ()"#)];
    let level = fixtures::write_asset(&desktop.project(), "a.level.ron", 70, "Level", fixtures::level(&records));
    let editor = desktop.open(EDITOR, &level);
    for line in ["key ctrl+p", "key e x p o r t space e v e r y", "key Return", "key Return"] {
        desktop.xdo(line);
        desktop.rest(&editor);
    }
    let out = desktop.project().with_file_name("a.glb");
    let holds = |triangles| Model::load_untextured(&out).ok().filter(|it| it.scene.triangles() == triangles);
    wait_for("the first export", || holds(12));
    desktop.xdo("key ctrl+a ctrl+d");
    desktop.wait_until_dirty(&editor, true);
    desktop.xdo("key ctrl+s");
    wait_for("the second export", || holds(24));
}
