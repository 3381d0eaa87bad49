//! What scripts read of a clip's timeline: curves, payloads, and events that last.

use rhai::{Array, Dynamic, Engine, Map};

use super::bindings::{Outcome, Shared, animator, with_game};
use crate::animation::{ActiveEvent, Animator, Event};
use crate::runtime::Entity;

pub(super) fn register(engine: &mut Engine, context: &Shared) {
    with_game! { engine, context;
        register_fn "curve" => |game, it: Entity, name: &str| curve(animator(game, it)?, name)?;
        register_fn "is_active" => |game, it: Entity, name: &str| animator(game, it)?.event_progress(name).is_some();
        register_get "events_and_ends" => |game, it: &mut Entity| animator(game, *it)?.events_and_ends().map(passed).collect::<Array>();
        register_get "active_events" => |game, it: &mut Entity| animator(game, *it)?.active_events().map(active).collect::<Array>();
        register_fn "set_seed" => |game, it: Entity, seed: i64| animator(game, it)?.set_seed(seed.cast_unsigned());
    }
}

fn curve(animator: &Animator, name: &str) -> Outcome<f64> {
    let names = || animator.graph().curve_names().join(", ");
    let value = animator.curve(name).ok_or_else(|| format!("the graph has no curve `{name}`; it has: {}", names()))?;
    Ok(value.into())
}

fn event_map(name: &str, duration: f32, text: &str, numbers: &[f32]) -> Map {
    let numbers: Array = numbers.iter().map(|number| f64::from(*number).into()).collect();
    let mut map = Map::new();
    map.insert("name".into(), name.into());
    map.insert("duration".into(), f64::from(duration).into());
    map.insert("text".into(), text.into());
    map.insert("numbers".into(), numbers.into());
    map
}

fn passed(event: Event) -> Dynamic {
    let mut map = event_map(event.name, event.duration, event.text, event.numbers);
    map.insert("phase".into(), event.phase.name().into());
    map.into()
}

fn active(event: ActiveEvent) -> Dynamic {
    let mut map = event_map(event.name, event.duration, event.text, event.numbers);
    map.insert("progress".into(), f64::from(event.progress).into());
    map.into()
}
