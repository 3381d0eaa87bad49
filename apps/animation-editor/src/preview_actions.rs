//! The commands of the preview and of retargeting.

use engine_core::animation::components::Follows;
use shell::{Workspace, icons, named};

use crate::ground::Ground;
use crate::retarget::{EXPORT_CLIPS, MAP_JOINTS, SHOW_T_POSES};
use crate::view::GROUNDS;
use crate::{AnimationEditor, reuse, root_motion};

type Action = shell::Action<AnimationEditor>;
type Run = fn(&mut AnimationEditor, &mut Workspace);

pub fn all() -> Vec<Action> {
    [retargeting(), preview()].into_iter().flatten().collect()
}

fn retargeting() -> Vec<Action> {
    let action = |name, icon, run: Run| {
        Action::new("Graph", name, icon, run).when(|editor, _| editor.rig.graph.character.model.is_set())
    };
    vec![
        action(MAP_JOINTS, icons::PERSON_ARMS_SPREAD, |editor, workspace| {
            editor.retarget.open(workspace, &editor.rig, &mut editor.player);
        })
        .group(),
        action(root_motion::TAKE_OUT, icons::PATH, |editor, workspace| {
            root_motion::take_out_travel(workspace, &editor.rig);
        })
        .when(|editor, _| editor.rig.graph.travel_fault().is_some()),
        action(named("reuse_graph", "Reuse on another character…"), icons::USER_SWITCH, |editor, workspace| {
            reuse::make_follower(workspace, &editor.rig);
        }),
        action(named("stop_following", "Stop following the original"), icons::LINK_BREAK, |editor, workspace| {
            reuse::make_independent(workspace, &editor.rig);
        })
        .when(|editor, workspace| editor.rig.original().is_some() && Follows::of(&workspace.tab.document).is_some()),
        action(EXPORT_CLIPS, icons::EXPORT, |editor, workspace| {
            editor.retarget.export(workspace, &editor.rig, &editor.player);
        }),
    ]
}

fn preview() -> Vec<Action> {
    let action = |name, icon, run: Run| Action::new("Play", name, icon, run);
    let mut actions = vec![
        action(named("frame_character", "Frame the character"), icons::CORNERS_OUT, |editor, _| editor.view.frame())
            .group(),
        action(named("show_source", "Show a clip's source beside it"), icons::USERS, |editor, _| {
            editor.view.shows_source ^= true;
        })
        .checked(|editor, _| editor.view.shows_source),
        action(SHOW_T_POSES, icons::PERSON_ARMS_SPREAD, |editor, workspace| {
            editor.retarget.toggle_t_poses(workspace, &editor.rig, &mut editor.player);
        })
        .checked(|editor, _| editor.retarget.shows_t_poses),
    ];
    for (number, (name, icon, shape)) in GROUNDS.into_iter().enumerate() {
        let choose = move |editor: &mut AnimationEditor, _: &mut Workspace| {
            let ground = Ground { shape, ..editor.player.ground() };
            editor.player.set_ground(ground);
        };
        let action =
            Action::new("Play", name, icon, choose).checked(move |editor, _| editor.player.ground().shape == shape);
        actions.push(if number == 0 { action.group() } else { action });
    }
    actions
}
