use engine_core::animation::{Animator, TransitionPreview, TriggerFate};
use engine_core::document::RecordId;

use super::{TICK, assert_near};
use crate::{arm, playing, run};

fn id(number: u32) -> RecordId {
    fixtures::id(number).parse().unwrap()
}

#[test]
fn an_offset_starts_the_target_part_of_the_way_through() {
    for target in ["run", "run, synced: false", "run, loops: false, speed: 0.5"] {
        let mut animator = playing(&[
            (1, "plays up"),
            (2, &format!("plays {target}")),
            (3, r#"Transition: (from: "@1", to: "@2", fade: 0, offset: 0.6)"#),
            (4, r#"Transition: (from: "@2", to: "@1", exit_time: Some(0.9))"#),
            (
                5,
                r#"Timeline: (clip: "@90#clip/run", events: [(name: "early", time: 0.1)], markers: [(name: "m", time: 0.2)])"#,
            ),
        ]);
        animator.tick(0.0);
        assert_near(arm(&animator).x, 0.6);
        assert_eq!((animator.events().count(), animator.root_motion().translation.z), (0, 0.0));
        animator.tick(0.31);
        assert_near(animator.transitions().next().unwrap().delay, if target.contains("speed") { 0.3 } else { 0.15 });
    }
}

#[test]
fn a_transitions_preview_shows_what_playing_does() {
    for (settings, offset) in [("offset: 0.2", 0.1), ("synced: true", 0.125), ("inertial: true", 0.0)] {
        let transition = format!(r#"Transition: (from: "@1", to: "@2", exit_time: Some(0.25), fade: 0.3, {settings})"#);
        let mut animator = playing(&[(1, "plays walk, speed: 0.5"), (2, "plays run"), (3, &transition)]);
        let preview = TransitionPreview::new(&animator, id(3), None).unwrap();
        assert_eq!((preview.from, preview.to, preview.from_loops), (id(1), id(2), true));
        assert_near(preview.from_seconds, 2.0);
        assert_near(preview.to_seconds, 0.5);
        assert_near(preview.start, 0.5);
        assert_near(preview.offset_seconds(), offset);
        for tick in 1..50 {
            animator.tick(TICK);
            let shown = arm(&preview.at((tick - 30) as f32 * TICK));
            assert!(shown.abs_diff_eq(arm(&animator), 0.02), "{settings}: {shown} at tick {tick}");
        }
    }
}

#[test]
fn a_muted_layer_is_left_out_of_the_pose_and_of_nothing_that_is_saved() {
    let mut animator = playing(&[(1, "plays walk"), (2, "Layer: (), Machine: ()"), (3, r#"parent: "@2", plays up"#)]);
    let mut heard = animator.clone();
    animator.mute_layers(&[1]);
    animator.switch_graph(animator.graph().clone());
    animator.tick(0.5);
    heard.tick(0.5);
    assert_eq!([arm(&animator).y, arm(&animator.clone()).y, arm(&heard).y], [0.0, 0.0, 1.0]);
    let restored = Animator::restored(animator.graph().clone(), animator.snapshot()).unwrap();
    assert_eq!(restored.joints(), heard.joints());
    animator.mute_layers(&[0]);
    assert_eq!((arm(&animator).y, run(&mut animator, 1.0, 10.0).1.z), (1.0, 0.0));
}

#[test]
fn each_trigger_is_taken_waits_or_is_dropped() {
    let mut animator = playing(&[
        (1, "plays walk"),
        (2, "plays up"),
        (3, r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@82"), (parameter: "@84")])"#),
    ]);
    let tick = |animator: &mut Animator| {
        animator.tick(0.1);
        animator.triggers().map(|trigger| (trigger.name.to_owned(), trigger.is_new, trigger.fate)).collect::<Vec<_>>()
    };
    animator.set("go", 1);
    animator.set("soon", 1);
    let mut first = tick(&mut animator);
    first.sort_by(|a, b| a.0.cmp(&b.0));
    assert_eq!(first, [("go".into(), true, TriggerFate::Dropped), ("soon".into(), true, TriggerFate::Waiting)]);
    animator.set("on", 1);
    assert_eq!(tick(&mut animator), [("soon".into(), false, TriggerFate::Taken(id(3)))]);
    assert_eq!(tick(&mut animator), []);
}
