//! The level editor's whole frame, with no window. The time spent drawing the 3D view is counted apart.

use authoring::Transaction;
use egui::{Event, Key, Modifiers, PointerButton};
use engine_core::document::RecordId;
use engine_core::level::Transform;
use level_editor::LevelEditor;
use shell::testing::{Driver, Sandbox};

use crate::{Outcome, compare, median, seconds};

pub type Editor = Driver<LevelEditor>;

pub fn id(number: u32) -> RecordId {
    fixtures::id(number).parse().unwrap_or_default()
}

/// The seconds of a step and the frame after it: without the drawing, and the drawing.
pub fn timed(editor: &mut Editor, step: impl FnOnce(&mut Editor)) -> [f64; 2] {
    let before = editor.workspace().services.renderer.time_drawing();
    let whole = seconds(|| {
        step(editor);
        editor.harness.step();
    });
    let drawing = (editor.workspace().services.renderer.time_drawing() - before).as_secs_f64();
    [whole - drawing, drawing]
}

pub fn edit(editor: &mut Editor, change: impl FnOnce(&mut Transaction) -> Result<(), authoring::EditError>) {
    editor.workspace().edit("Edit", change).expect("a valid edit");
}

type Step = (&'static str, fn(&mut Editor));

const STEPS: [Step; 7] = [
    ("A frame of the panels", |_| ()),
    ("A pick", |editor| {
        let pos = editor.harness.ctx.pointer_latest_pos().unwrap_or_default();
        let click = [true, false].map(|pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        editor.harness.input_mut().events.extend(click);
    }),
    ("Renaming one", |editor| edit(editor, |tx| tx.change(id(2), |it| it.with_name("Box")))),
    ("Moving one", |editor| edit(editor, |tx| tx.update(id(2), |it: &mut Transform| it.position.y += 0.1))),
    ("Reparenting one", |editor| edit(editor, |tx| tx.change(id(2), |it| it.with_place(Some(id(3)), "V")))),
    ("Deleting one", |editor| {
        edit(editor, |tx| {
            tx.remove(id(2));
            Ok(())
        })
    }),
    ("Undoing that", |editor| _ = editor.workspace().tab.document.undo()),
];

fn costs(cubes: u32) -> Vec<f64> {
    let sandbox = Sandbox::default();
    let mut editor = Editor::start(&sandbox, Some(&sandbox.write("cubes.level.ron", fixtures::cubes(cubes, 100))));
    editor.workspace().services.renderer.quality = viewport::Quality::Low;
    editor.workspace().tab.selection.set([id(2)]);
    editor.press(Modifiers::NONE, Key::F);
    let on_cube = editor.place_of("3D view") + egui::vec2(-70.0, -30.0);
    editor.move_to(on_cube);
    let mut round = || {
        let costs = STEPS.map(|(_, step)| timed(&mut editor, step)[0]);
        editor.workspace().tab.document.go_to(0);
        editor.workspace().tab.selection.set([id(2)]);
        editor.settle();
        costs
    };
    let rounds: Vec<_> = (0..15).map(|_| round()).collect();
    (0..STEPS.len()).map(|step| median(rounds.iter().map(|round| round[step]))).collect()
}

pub fn single_edits() -> Outcome {
    for (((name, _), small), large) in STEPS.iter().zip(costs(1000)).zip(costs(100_000)) {
        compare(&format!("{name}, among 100,000"), large, "among 1,000", small);
    }
    Ok(())
}

pub fn dragging() -> Outcome {
    let sandbox = Sandbox::default();
    let mut editor = Editor::start(&sandbox, Some(&sandbox.write("cubes.level.ron", fixtures::cubes(10_000, 0))));
    editor.press(Modifiers::COMMAND, Key::A);
    editor.press(Modifiers::NONE, Key::F);
    let gizmo = editor.place_of("3D view");
    editor.drag(gizmo, gizmo + egui::vec2(10.0, 0.0));
    let mut frame = |step: u8| {
        timed(&mut editor, |editor| {
            editor.harness.input_mut().events.push(Event::PointerMoved(gizmo + egui::vec2(f32::from(step), 0.0)))
        })
    };
    let frames: Vec<_> = (11..40).map(&mut frame).collect();
    editor.release();
    if editor.steps() != ["Move 10,000 entities"] {
        return Err("the drag missed the gizmo".into());
    }
    compare(
        "A frame of dragging 10,000",
        median(frames.iter().map(|it| it[0])),
        "drawing them",
        median(frames.iter().map(|it| it[1])),
    );
    Ok(())
}
