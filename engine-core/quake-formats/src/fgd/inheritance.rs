//! Gives each class the keys of its bases.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Class, ClassKind, MAX_INHERITANCE, MAX_PARTS, Property};

/// The index of a class, and what is wrong with it.
pub type Fault = (usize, String);

/// The classes that entities can have, each with all its keys, and a warning for each base that is of no use.
///
/// A later class takes the place of an earlier one of the same name.
pub fn with_inherited(classes: &[Class]) -> Result<(Vec<Class>, Vec<Fault>), String> {
    let mut tree = Tree { classes, by_name: BTreeMap::new(), states: Vec::new(), warnings: Vec::new(), parts: 0 };
    tree.states.resize(classes.len(), State::Waiting);
    for (index, class) in classes.iter().enumerate() {
        tree.by_name.entry(class.name.to_lowercase()).or_default().push(index);
    }
    let mut complete = Vec::new();
    let mut names = BTreeSet::new();
    for (index, class) in classes.iter().enumerate().rev() {
        if class.kind != ClassKind::Base && names.insert(&class.name) {
            complete.extend(tree.complete(index, 0)?);
        }
    }
    complete.reverse();
    tree.warnings.sort();
    Ok((complete, tree.warnings))
}

#[derive(Clone)]
enum State {
    Waiting,
    Begun,
    Done(Class),
}

struct Tree<'a> {
    classes: &'a [Class],
    by_name: BTreeMap<String, Vec<usize>>,
    states: Vec<State>,
    warnings: Vec<Fault>,
    parts: usize,
}

impl Tree<'_> {
    /// `None` if the class is its own base.
    fn complete(&mut self, index: usize, depth: usize) -> Result<Option<Class>, String> {
        let own = &self.classes[index];
        match &self.states[index] {
            State::Done(class) => return Ok(Some(class.clone())),
            State::Begun => return Ok(None),
            State::Waiting if depth > MAX_INHERITANCE => {
                return Err(format!("{} is a base past the limit of {MAX_INHERITANCE} in a line", own.name));
            }
            State::Waiting => self.states[index] = State::Begun,
        }
        let mut color = own.color;
        let mut properties = Properties::default();
        for name in &own.bases {
            let Some(found) = self.base_named(name, index) else {
                self.warnings.push((index, format!("{} has the base {name}, which is not defined", own.name)));
                continue;
            };
            let Some(base) = self.complete(found, depth + 1)? else {
                self.warnings.push((index, format!("{} and its base {name} inherit from each other", own.name)));
                continue;
            };
            color = color.or(base.color);
            self.add(&mut properties, &base.properties)?;
        }
        self.add(&mut properties, &own.properties)?;
        let class = Class { color, properties: properties.all, ..own.clone() };
        self.states[index] = State::Done(class.clone());
        Ok(Some(class))
    }

    /// A class often has the name of its base but for letter case, as `light` and `Light` do.
    fn base_named(&self, name: &str, user: usize) -> Option<usize> {
        const MAX_COMPARED: usize = 8;
        let namesakes = self.by_name.get(&name.to_lowercase())?.iter().rev().take(MAX_COMPARED);
        let fitness = |index: &usize| {
            let class = &self.classes[*index];
            (class.name == name, class.kind == ClassKind::Base, *index)
        };
        namesakes.copied().filter(|index| *index != user).max_by_key(fitness)
    }

    fn add(&mut self, properties: &mut Properties, more: &[Arc<Property>]) -> Result<(), String> {
        for property in more {
            self.parts += properties.add(property);
            if self.parts > MAX_PARTS {
                return Err(format!("its classes are over the limit of {MAX_PARTS} keys and choices in all"));
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Properties {
    all: Vec<Arc<Property>>,
    places: BTreeMap<String, usize>,
}

impl Properties {
    /// A key takes the place of one of the same name, but sets of flags are joined. Returns its size.
    fn add(&mut self, property: &Arc<Property>) -> usize {
        let place = *self.places.entry(property.key.clone()).or_insert(self.all.len());
        let Some(earlier) = self.all.get_mut(place) else {
            self.all.push(property.clone());
            return 1 + property.choices.len();
        };
        let mut joined = Property::clone(property);
        if property.kind == "flags" && earlier.kind == "flags" {
            let own: BTreeSet<_> = property.choices.iter().map(|flag| &flag.value).collect();
            joined.choices.extend(earlier.choices.iter().filter(|flag| !own.contains(&flag.value)).cloned());
            joined.choices.sort_by_key(|flag| flag.value.parse::<u64>().ok());
        }
        *earlier = joined.into();
        1 + earlier.choices.len()
    }
}
