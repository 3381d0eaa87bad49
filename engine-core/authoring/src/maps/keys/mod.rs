//! An entity's keys, and the components that hold them.
//!
//! A key is held by the component that the project declares for its class, or else by `CustomProperties`. Those that a
//! `Transform` or a `Light` stands for are kept as well, and are written anew only once that has been changed. To tell,
//! an import notes what it made of them.

pub mod angles;
pub mod declared;
pub mod lights;
pub mod links;

use engine_core::document::Record;
use engine_core::level::CustomProperties;
use engine_core::model::Extras;
use glam::DVec3;
use rustc_hash::FxHashMap;
use serde_json::Value;

pub const CLASS: &str = "classname";
pub const WORLD: &str = "worldspawn";
pub const PLAYER_START: &str = "info_player_start";
/// In map units. The Quake games put a player's origin this far above the feet, where a Player start stands.
pub const PLAYER_ORIGIN: DVec3 = DVec3::new(0.0, 0.0, 24.0);
/// Holds an entity's name, where its other keys do not give that.
pub const NAME: &str = "_name";
pub const ORIGIN_DECIMALS: i32 = 3;
/// Starts the keys that an import adds for an export to read. They never go into a map.
pub const OWN: &str = "_quintet_";
pub const UNITS: &str = "_quintet_units";
pub const GAME: &str = "_quintet_game";
pub const ONE_BYTE_TEXT: &str = "_quintet_one_byte_text";

/// In a map's order. A key may repeat, and then the last counts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keys(pub Vec<(String, String)>);

impl Keys {
    pub fn of_class(class: &str) -> Self {
        Self(vec![(CLASS.to_owned(), class.to_owned())])
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// Empty if it has none.
    pub fn class(&self) -> &str {
        self.get(CLASS).unwrap_or_default()
    }

    /// The numbers that a key begins with.
    pub fn numbers(&self, key: &str) -> Vec<f64> {
        numbers_in(self.get(key).unwrap_or_default())
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.numbers(key).first().copied()
    }

    pub fn vector(&self, key: &str) -> Option<DVec3> {
        self.numbers(key).first_chunk().copied().map(DVec3::from)
    }

    pub fn set(&mut self, key: &str, value: impl Into<String>) {
        match self.0.iter_mut().rev().find(|(name, _)| name == key) {
            Some((_, old)) => *old = value.into(),
            None => self.0.push((key.to_owned(), value.into())),
        }
    }

    /// Puts it first, where editors have it.
    pub fn set_class(&mut self, class: &str) {
        if self.class() != class {
            self.remove(CLASS);
            self.0.insert(0, (CLASS.to_owned(), class.to_owned()));
        }
    }

    /// What an entity is called that has no name of its own.
    pub fn plain_name(&self) -> &str {
        let names = [self.get("targetname").unwrap_or_default(), self.class()];
        names.into_iter().find(|name| !name.is_empty()).unwrap_or("Entity")
    }

    pub fn note_name(&mut self, name: &str) {
        if !name.is_empty() && name != self.plain_name() {
            self.set(NAME, name);
        }
    }

    /// Whether there are any but for the class and the name.
    pub fn says_more(&self) -> bool {
        self.0.iter().any(|(key, _)| key != CLASS && key != NAME)
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(name, _)| name != key);
    }

    /// Adds the components that hold them. Returns the keys that do not fit the fields that are declared for them.
    pub fn store(mut self, record: &mut Record, classes: &declared::Classes) -> Vec<String> {
        let misfits = classes.take_fields(&mut self, record);
        let mut extras = Extras::new();
        for (key, value) in self.0 {
            match extras.get_mut(&key) {
                Some(Value::Array(repeated)) => repeated.push(value.into()),
                Some(first) => *first = Value::Array(vec![first.take(), value.into()]),
                None => _ = extras.insert(key, value.into()),
            }
        }
        if !extras.is_empty() {
            *record = record.with_component(&CustomProperties::of(&extras));
        }
        misfits
    }

    /// Those of a record's custom properties.
    pub fn custom(record: &Record) -> Result<Self, serde_json::Error> {
        let mut keys = Vec::new();
        for (key, value) in record.component::<CustomProperties>().unwrap_or_default().parse()? {
            match value {
                Value::Array(repeated) if !repeated.is_empty() && repeated.iter().all(Value::is_string) => {
                    keys.extend(repeated.iter().map(|value| (key.clone(), text_of(value))));
                }
                _ => keys.push((key, text_of(&value))),
            }
        }
        Ok(Self(keys))
    }
}

/// Where the entities that have a `targetname` are, in the map.
pub struct Targets(FxHashMap<String, DVec3>);

impl Targets {
    pub fn among<'a>(entities: impl DoubleEndedIterator<Item = &'a Keys>) -> Self {
        let named = |keys: &Keys| Some((keys.get("targetname")?.to_owned(), keys.vector("origin")?));
        Self(entities.rev().filter_map(named).collect())
    }

    /// The way from an entity to its target.
    pub fn aim(&self, keys: &Keys) -> Option<DVec3> {
        let way = *self.0.get(keys.get("target")?)? - keys.vector("origin").unwrap_or_default();
        Some(way).filter(|way| way.is_finite() && *way != DVec3::ZERO)
    }
}

/// Whether a record's custom properties may have `key`. It is quicker than reading them.
pub fn mentions(record: &Record, key: &str) -> bool {
    record.component::<CustomProperties>().is_some_and(|properties| properties.json.contains(key))
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(is_on) => u8::from(*is_on).to_string(),
        Value::Array(items) if items.iter().all(Value::is_number) => {
            items.iter().map(Value::to_string).collect::<Vec<_>>().join(" ")
        }
        _ => value.to_string(),
    }
}

pub fn numbers_in(text: &str) -> Vec<f64> {
    text.split_whitespace().map_while(|word| word.parse().ok().filter(|number: &f64| number.is_finite())).collect()
}

/// Numbers as a key's value, rounded to `decimals` places.
pub fn spaced(numbers: impl IntoIterator<Item = f64>, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns −0 into 0.
    let words: Vec<_> = numbers.into_iter().map(|it| ((it * scale).round() / scale + 0.0).to_string()).collect();
    words.join(" ")
}
