//! The Collision menu.

use engine_core::level::ColliderShape;
use shell::{Subject, icons, named};

use super::{Action, Run};
use crate::LevelEditor;
use crate::commands::colliders::{active_model, has_active_collider, show_model_collider};

const MENU: &str = "Collision";

pub fn actions() -> Vec<Action> {
    let action = |name, icon, run: Run| Action::new(MENU, name, icon, run).acting_on(Subject::Selection);
    let shape = |name, icon, shape| {
        Action::new(MENU, name, icon, move |editor, workspace| editor.set_collider_shape(workspace, shape))
            .on_selection()
    };
    vec![
        shape(named("box_collider", "Collide as a box"), icons::CUBE, ColliderShape::Box { custom: None }),
        shape(named("sphere_collider", "Collide as a sphere"), icons::SPHERE, ColliderShape::Sphere { custom: None }),
        shape(named("capsule_collider", "Collide as a capsule"), icons::PILL, ColliderShape::Capsule { custom: None }),
        shape(named("hull_collider", "Collide as a convex hull"), icons::PENTAGON, ColliderShape::ConvexHull),
        shape(
            named("decomposition_collider", "Collide as a convex decomposition"),
            icons::SHAPES,
            ColliderShape::ConvexDecomposition { max_hulls: 8 },
        ),
        shape(named("mesh_collider", "Collide as a triangle mesh"), icons::TRIANGLE, ColliderShape::TriangleMesh),
        shape(named("no_collider", "Collide with nothing"), icons::PROHIBIT, ColliderShape::None),
        action(named("fit_collider", "Fit the collider"), icons::CORNERS_IN, LevelEditor::fit_colliders)
            .on_selection()
            .group(),
        action(named("remove_collider", "Remove the collider"), icons::TRASH, LevelEditor::remove_colliders)
            .on_selection(),
        action(
            named("give_collider_to_model", "Use the collider for every placement"),
            icons::COPY_SIMPLE,
            LevelEditor::give_colliders_to_models,
        )
        .when(|_, workspace| has_active_collider(workspace) && active_model(workspace).is_some())
        .group(),
        action(named("edit_model_collider", "Edit the model's collider"), icons::PENCIL_SIMPLE, |_, workspace| {
            show_model_collider(workspace)
        })
        .when(|_, workspace| active_model(workspace).is_some()),
    ]
}
