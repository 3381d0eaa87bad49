//! Types as plain data, which the inspector, the reader and the writer all go by.

use super::{AssetKind, Fields, Name, Reflect, Value};

/// How a type, field or variant is named in files and shown to people.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct About {
    /// What files and scripts call it.
    pub name: Name,
    /// What the editor shows.
    pub label: Name,
    /// Its tooltip, or empty.
    pub doc: Name,
    /// Names that it had before. Files that still use one are read as if they used `name`.
    pub formerly: Vec<Name>,
}

impl About {
    /// An empty `label` is made from `name`: `max_speed` and `MaxSpeed` both give "Max speed".
    pub fn new(name: &str, label: &str, doc: &str) -> Self {
        let label = if label.is_empty() { words(name).into() } else { label.into() };
        Self { name: name.into(), label, doc: doc.into(), formerly: Vec::new() }
    }

    /// With these as its former names.
    #[must_use]
    pub fn formerly(self, names: &[&str]) -> Self {
        Self { formerly: names.iter().map(Name::new).collect(), ..self }
    }

    /// The one of `all` that has this name, or else the only one that once had it.
    pub(crate) fn find_by_any_name<'a, T>(all: &'a [T], about: fn(&T) -> &Self, name: &str) -> Option<&'a T> {
        let had_it = |item: &&T| about(item).formerly.iter().any(|former| former == name);
        all.iter().find(|item| about(item).name == name).or_else(|| {
            let mut bearers = all.iter().filter(had_it);
            bearers.next().filter(|_| bearers.next().is_none())
        })
    }
}

/// An identifier as words in sentence case.
fn words(name: &str) -> String {
    let mut label = String::new();
    let mut previous = ' ';
    for letter in name.chars().map(|letter| if letter == '_' { ' ' } else { letter }) {
        if letter.is_uppercase() && previous.is_lowercase() {
            label.push(' ');
        }
        if label.is_empty() {
            label.extend(letter.to_uppercase());
        } else {
            label.extend(letter.to_lowercase());
        }
        previous = letter;
    }
    label
}

/// A type, as plain data.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    /// Empty for numbers, lists and other types without a name of their own.
    pub about: About,
    /// The name of a Phosphor icon, or empty.
    pub icon: Name,
    /// The colour of its icon and its lines in the viewport, as `#rrggbb`.
    pub tint: Name,
    /// Files hold all its fields on one line.
    pub is_one_line: bool,
    /// What its values hold.
    pub kind: Kind,
    /// The value that a new one has.
    pub default: Value,
}

/// The shape of a type's values.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// On or off.
    Bool,
    /// A whole number.
    Int {
        /// The least that the type can hold.
        min: i64,
        /// The most that the type can hold.
        max: i64,
    },
    /// A finite `f32`.
    Float,
    /// A finite `f64`.
    Double,
    /// Two to four of those.
    Doubles(usize),
    /// A string.
    Text,
    /// Two to four floats.
    Vector(usize),
    /// A reference to a record of the same document.
    Record,
    /// A reference to an asset, or to a part of one.
    Asset,
    /// A value of the inner type, or none.
    Option(Box<Schema>),
    /// Any number of values of the inner type.
    List(Box<Schema>),
    /// Named fields, in the order they are shown and written.
    Struct(Vec<Field>),
    /// One of these variants.
    Enum(Vec<Variant>),
    /// Any set of these flags.
    Flags(Vec<Flag>),
    /// Any value, kept as written.
    Raw,
}

/// A part of a struct or of a variant, or a component that a record may have.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its name, label and tooltip.
    pub about: About,
    /// Its type.
    pub schema: Schema,
    /// Its value where a file leaves it out. It may differ from its type's default.
    pub default: Value,
    /// How the editor shows and limits it.
    pub hints: Hints,
    /// Being there means something, as for a component, so the field is kept even at its default.
    pub optional: bool,
    /// A project declares it. Its default may change, so a value that was set is kept even while it equals that.
    pub is_declared: bool,
}

/// How to show and limit a field. Hints on a list or option apply to what it holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    /// The least number that the editor accepts.
    pub min: Option<f64>,
    /// The greatest number that the editor accepts. With `min`, it makes a slider.
    pub max: Option<f64>,
    /// How much a dragged pixel changes a number.
    pub step: Option<f64>,
    /// Shown after a number, such as `m`.
    pub unit: Name,
    /// The vector is a linear RGB or RGBA colour.
    pub color: bool,
    /// The text is edited in a box of several lines.
    pub multiline: bool,
    /// Shown faintly while the text is empty, to say what belongs there.
    pub placeholder: Name,
    /// The only kind that an asset reference accepts.
    pub asset: Option<AssetKind>,
    /// A texture will do in place of that kind.
    pub or_texture: bool,
    /// The name of a sibling field. This one is shown only while that has its default.
    pub unless: Name,
    /// The component that a referred record must have.
    pub record: Name,
    /// It is saved, but not shown.
    pub hidden: bool,
    /// How it appears in the level editor's viewport.
    pub draw: Draw,
}

/// How the level editor shows a field in the viewport. Lengths and points are in the entity's own space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Draw {
    /// It is not drawn.
    #[default]
    Nothing,
    /// A number, as a sphere.
    Radius,
    /// A vector, as the size of a box around the origin.
    Box,
    /// A vector as a point, or a list of them as a path.
    Path,
    /// A reference to an entity.
    Arrow,
}

/// One of an enum's choices.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// Its name, label and tooltip.
    pub about: About,
    /// The discriminant, for games that want numbers. Files hold the name.
    pub number: i64,
    /// A tuple variant's fields are named "0", "1" and so on.
    pub fields: Vec<Field>,
}

/// One member of a set of flags.
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    /// Its name, label and tooltip.
    pub about: About,
    /// Its mask, for games that want numbers. Files hold the name.
    pub bits: u64,
}

impl Schema {
    /// An unnamed schema with the default of `T`.
    pub fn of<T: Reflect>(kind: Kind) -> Self {
        Self::unnamed(kind, T::default().to_value())
    }

    /// The same struct, with these fields left out of its form.
    #[doc(hidden)]
    #[must_use]
    pub fn hiding(mut self, names: &[&str]) -> Self {
        if let Kind::Struct(fields) = &mut self.kind {
            for field in fields {
                field.hints.hidden |= names.contains(&field.about.name.as_str());
            }
        }
        self
    }

    /// A schema with no name, icon or tint.
    pub fn unnamed(kind: Kind, default: Value) -> Self {
        Self {
            about: About::default(),
            icon: Name::default(),
            tint: Name::default(),
            is_one_line: false,
            kind,
            default,
        }
    }

    /// A struct's fields; none for any other kind.
    pub fn fields(&self) -> &[Field] {
        match &self.kind {
            Kind::Struct(fields) => fields,
            _ => &[],
        }
    }

    /// An enum's variant by name; `None` for any other kind.
    pub fn variant(&self, name: &str) -> Option<&Variant> {
        match &self.kind {
            Kind::Enum(variants) => variants.iter().find(|variant| variant.about.name == name),
            _ => None,
        }
    }

    /// As [`Self::variant`], but a former name will do.
    pub(crate) fn variant_by_any_name(&self, name: &str) -> Option<&Variant> {
        let Kind::Enum(variants) = &self.kind else { return None };
        About::find_by_any_name(variants, |variant| &variant.about, name)
    }

    /// What a value of this type is, to complete "expected …".
    pub fn expectation(&self) -> String {
        match &self.kind {
            Kind::Bool => "true or false".into(),
            Kind::Int { min, max } => format!("a whole number from {min} to {max}"),
            Kind::Float | Kind::Double => "a finite number".into(),
            Kind::Text | Kind::Flags(_) => "text in quotes".into(),
            Kind::Vector(len) | Kind::Doubles(len) => format!("{len} finite numbers in round brackets"),
            Kind::Record | Kind::Asset => "an id in quotes".into(),
            Kind::Option(inner) => format!("None or {}", inner.expectation()),
            Kind::List(item) => format!("a list in square brackets, each item {}", item.expectation()),
            Kind::Struct(_) => "fields in round brackets".into(),
            Kind::Raw => "any value".into(),
            Kind::Enum(variants) => {
                let names: Vec<&str> = variants.iter().map(|variant| variant.about.name.as_str()).collect();
                format!("one of {}", names.join(", "))
            }
        }
    }
}

impl Field {
    /// A field of type `T`, which a struct leaves out while it equals `default`.
    pub fn new<T: Reflect>(about: About, default: &T, hints: Hints) -> Self {
        Self { about, schema: T::schema(), default: default.to_value(), hints, optional: false, is_declared: false }
    }

    /// The one of `fields` that has this name.
    pub fn find<'a>(fields: &'a [Field], name: &str) -> Option<&'a Field> {
        fields.iter().find(|field| field.about.name == name)
    }

    /// As [`Self::find`], but a former name will do.
    pub(crate) fn find_by_any_name<'a>(fields: &'a [Field], name: &str) -> Option<&'a Field> {
        About::find_by_any_name(fields, |field| &field.about, name)
    }

    /// This field's value among `fields`, or its default.
    pub fn value_in<'a>(&'a self, fields: &'a Fields) -> &'a Value {
        fields.get(&self.about.name).unwrap_or(&self.default)
    }

    /// Whether a struct leaves `value` out.
    pub(crate) fn omits(&self, value: &Value) -> bool {
        !self.optional && !self.is_declared && *value == self.default
    }
}

impl Variant {
    /// Whether its fields go by position and not by name.
    pub fn is_tuple(&self) -> bool {
        self.fields.first().is_some_and(|field| field.about.name == "0")
    }

    /// This variant with `given` fields, and defaults for the others. A variant always holds all its fields.
    pub fn value(&self, given: &Fields) -> Value {
        let defaults = self.fields.iter().map(|field| (field.about.name.clone(), field.default.clone()));
        let given = given.iter().map(|(name, value)| (name.clone(), value.clone()));
        Value::Variant(self.about.name.clone(), defaults.chain(given).collect())
    }
}
