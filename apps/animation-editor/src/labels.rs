//! Words for a graph's records, on the canvas and in lists.

use engine_core::animation::components::{Condition, Machine, State, Test, Transition};
use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use shell::icons;
use shell::widgets::{Choice, number_text};

use crate::{ops, rig};

/// When a transition fires, such as "speed > 2 and not crouched, at 75%".
pub fn when_it_fires(document: &Document, transition: &Transition) -> String {
    let mut conditions = String::new();
    for condition in &transition.conditions.0 {
        if !conditions.is_empty() {
            conditions += if condition.or { " or " } else { " and " };
        }
        conditions += &condition_text(document, condition);
    }
    let time = match transition.exit_time {
        None if conditions.is_empty() => "at once".to_owned(),
        None => return conditions,
        Some(1.0) => "at the end".to_owned(),
        Some(share) => format!("at\u{a0}{:.0}%", share * 100.0),
    };
    if conditions.is_empty() { time } else { format!("{conditions}, {time}") }
}

/// Its spaces do not break, so that a label wraps between conditions.
fn condition_text(document: &Document, condition: &Condition) -> String {
    let name = rig::name(document, condition.parameter);
    match condition.test {
        Test::IsSet => name,
        Test::IsNotSet => format!("not\u{a0}{name}"),
        test => format!("{name}\u{a0}{}\u{a0}{}", test.sign(), number_text(condition.value.into())),
    }
}

/// The machines around a record, from the outside in, such as "Base › Combat".
pub fn path_to(document: &Document, hierarchy: &Hierarchy, id: RecordId) -> String {
    let mut names: Vec<_> = hierarchy.lineage(id).skip(1).map(|above| rig::name(document, above)).collect();
    names.reverse();
    names.join(" › ")
}

/// Every state of the layer that `id` is in.
pub fn state_choices(document: &Document, hierarchy: &Hierarchy, id: RecordId) -> Vec<Choice<RecordId>> {
    let mut choices = Vec::new();
    for state in hierarchy.with_descendants(&[ops::layer_of(hierarchy, id)]) {
        if let Some(record) = document.record(state)
            && record.has::<State>()
        {
            choices.push(Choice {
                value: state,
                icon: if record.has::<Machine>() { icons::GRAPH } else { icons::RECTANGLE },
                label: rig::name(document, state),
                detail: path_to(document, hierarchy, state),
            });
        }
    }
    choices
}
