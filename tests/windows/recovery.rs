use std::fs;
use std::process::Command;

use crate::desktop::{Desktop, wait_for};

/// Undoing a change on disk is an edit that every editor makes with the same keys.
#[test]
#[cfg_attr(not(desktop), ignore = "needs Xvfb, xdotool and openbox")]
fn each_editor_brings_back_the_work_of_a_killed_window() {
    let mut desktop = Desktop::start();
    let journals = desktop.project().with_file_name(".local/share/quintet/recovery");
    for (program, name) in [
        (env!("CARGO_BIN_EXE_quintet-level"), "yard.level.ron"),
        (env!("CARGO_BIN_EXE_quintet-material"), "paint.material.ron"),
        (env!("CARGO_BIN_EXE_quintet-anim"), "hero.anim.ron"),
        (env!("CARGO_BIN_EXE_quintet-font"), "sign.font.ron"),
    ] {
        let mine = fs::read_to_string(format!("{}/tests/samples/v1/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let theirs = mine.replace("records: {", &format!("records: {{\"{}\": (),", fixtures::id(50)));
        let path = fixtures::write(&desktop.project(), name, &mine);
        let window = desktop.open(program, &path);
        fs::write(&path, &theirs).unwrap();
        wait_for("the change to be undone", || {
            desktop.xdo("key ctrl+z");
            desktop.title(&window).contains('*').then_some(())
        });
        wait_for("the journal", || {
            let mut texts = fs::read_dir(&journals).ok()?.filter_map(|it| fs::read_to_string(it.ok()?.path()).ok());
            texts.find(|text| text.contains(name) && text.contains("Records") && text.ends_with('\n'))
        });
        Command::new("sh").args(["-c", &format!("kill -9 {}", window.process)]).status().unwrap();
        wait_for("the window to go", || desktop.title(&window).is_empty().then_some(()));

        let window = desktop.open(program, &path);
        desktop.wait_until_dirty(&window, true);
        assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
        desktop.xdo("key ctrl+s");
        desktop.wait_until_dirty(&window, false);
        assert_eq!(fs::read_to_string(&path).unwrap(), mine);
        desktop.quit(&window);
    }
    assert_eq!(fs::read_dir(journals).unwrap().count(), 0);
}
