//! The Brush and Shapes menus.

use egui::Key;
use shell::keys::*;
use shell::{icons, named};

use super::tools::choosers;
use super::{Action, Run};
use crate::LevelEditor;
use crate::tools::BrushShape;
use crate::tools::brush::{CLIP, DRAW, SHAPES};

pub fn actions() -> Vec<Action> {
    [choosers(|menu| menu == "Brush"), shapes(), points(), solids(), grid()].into_iter().flatten().collect()
}

fn on_selection(name: shell::ActionName, icon: &'static str, run: Run) -> Action {
    Action::new("Brush", name, icon, run).on_selection()
}

/// Each takes up the drawing tool with one shape. With these, the Brush menu would not fit a small window.
fn shapes() -> Vec<Action> {
    let names = [
        named("draw_brush_box", "Box brush"),
        named("draw_brush_wedge", "Wedge brush"),
        named("draw_brush_cylinder", "Cylinder brush"),
        named("draw_brush_cone", "Cone brush"),
        named("draw_brush_sphere", "Sphere brush"),
        named("draw_brush_arch", "Arch of brushes"),
        named("draw_brush_pipe", "Pipe of brushes"),
        named("draw_brush_stairs", "Stairs of brushes"),
        named("draw_brush_spiral_stairs", "Spiral stairs of brushes"),
    ];
    let action = |(name, shape): (_, BrushShape)| {
        Action::new("Shapes", name, SHAPES[shape as usize].0, move |editor, _| {
            editor.tools.brush.shape = shape;
            editor.tools.tool = Some(DRAW.id);
        })
    };
    names.into_iter().zip(BrushShape::ALL).map(action).collect()
}

fn points() -> Vec<Action> {
    let of_clip = |name, icon, run: Run| Action::new("Brush", name, icon, run).in_panel("panel.viewport");
    vec![
        of_clip(named("apply_clip", "Apply the clip"), icons::CHECK, LevelEditor::apply_clip)
            .when(|editor, _| editor.memory.clip_points.len() > 1)
            .key(PLAIN, Key::Enter)
            .group(),
        of_clip(named("switch_clip_side", "Keep another side"), icons::SQUARE_HALF, LevelEditor::switch_clip_side)
            .when(|editor, _| editor.tools.tool == Some(CLIP.id))
            .key(CTRL, Key::Enter),
        on_selection(named("weld_vertices", "Weld the vertices"), icons::ARROWS_MERGE, LevelEditor::weld_vertices)
            .when(|editor, _| editor.has_vertices() && editor.memory.vertices.places().len() > 1)
            .key(ALT, Key::M),
        on_selection(
            named("snap_vertices_to_grid", "Snap vertices to the grid"),
            icons::DOTS_NINE,
            LevelEditor::snap_vertices_to_grid,
        ),
    ]
}

fn solids() -> Vec<Action> {
    vec![
        on_selection(named("subtract_brushes", "Subtract"), icons::SUBTRACT_SQUARE, LevelEditor::subtract)
            .key(CTRL, Key::K)
            .group(),
        on_selection(named("intersect_brushes", "Intersect"), icons::INTERSECT_SQUARE, LevelEditor::intersect)
            .key(CTRL, Key::L),
        on_selection(named("merge_brushes", "Merge brushes"), icons::UNITE_SQUARE, LevelEditor::merge_brushes)
            .key(CTRL, Key::J),
        on_selection(named("hollow_brushes", "Hollow"), icons::CUBE_TRANSPARENT, LevelEditor::hollow)
            .key(CTRL_SHIFT, Key::K),
        on_selection(named("make_live_cut", "Make a live cut"), icons::RECTANGLE_DASHED, LevelEditor::make_cut)
            .key(SHIFT, Key::K)
            .group(),
        on_selection(named("make_solid", "Make solid"), icons::RECTANGLE, LevelEditor::make_solid),
        on_selection(named("apply_cuts", "Apply the cuts"), icons::CHECK_SQUARE, LevelEditor::apply_cuts),
        on_selection(
            named("convert_blockout", "Convert blockout to brushes"),
            icons::WALL,
            LevelEditor::convert_blockout,
        ),
    ]
}

fn grid() -> Vec<Action> {
    let scale = |name, icon, factor| {
        Action::new("Brush", name, icon, move |editor, workspace| editor.scale_grid(workspace, factor))
    };
    vec![
        scale(named("halve_grid", "Halve the grid"), icons::GRID_NINE, 0.5).key(PLAIN, Key::Minus).group(),
        scale(named("double_grid", "Double the grid"), icons::SQUARE, 2.0)
            .key(PLAIN, Key::Equals)
            .key(PLAIN, Key::Plus),
    ]
}
