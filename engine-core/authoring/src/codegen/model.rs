//! What every language prints: types with identifiers, and defaults with nothing left out.

use std::rc::Rc;

pub struct Model {
    /// Each after those that it uses.
    pub definitions: Vec<Rc<Definition>>,
    pub graphs: Vec<Graph>,
}

#[derive(Clone)]
pub enum Type {
    Bool,
    Int,
    Float,
    Text,
    /// Of two to four floats.
    Vector(usize),
    Entity,
    Asset,
    Option(Rc<Type>),
    List(Rc<Type>),
    Defined(Rc<Definition>),
}

/// A component, or the struct, enum or flags of one field.
pub struct Definition {
    pub identifier: String,
    /// Its name in files, if it is a component.
    pub component: Option<String>,
    pub doc: String,
    pub shape: Shape,
    /// How many values the defaults of all its fields hold.
    pub weight: usize,
}

pub enum Shape {
    Struct(Vec<Member>),
    Enum(Vec<Choice>),
    Flags(Vec<Choice>),
}

/// A field of a struct or of a variant.
pub struct Member {
    /// In files.
    pub name: String,
    pub identifier: String,
    pub doc: String,
    pub value_type: Type,
    pub default: Literal,
}

/// A variant or a flag.
pub struct Choice {
    /// In files.
    pub name: String,
    /// Within its type.
    pub identifier: String,
    /// Among the types.
    pub full_identifier: String,
    pub doc: String,
    /// A flag's holds its bits.
    pub number: i64,
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub enum Literal {
    Bool(bool),
    Int(i64),
    Float(f32),
    Text(String),
    Vector(Vec<f32>),
    /// Its id.
    Entity(Option<String>),
    /// Rust refers to one by its id, and JSON by its path.
    Asset {
        id: Option<String>,
        path: Option<String>,
    },
    /// With the type inside it.
    Option(Rc<Type>, Option<Box<Literal>>),
    /// With the type of its items.
    List(Rc<Type>, Vec<Literal>),
    /// With a value for each member.
    Struct(Rc<Definition>, Vec<Literal>),
    /// With the index of the choice, and a value for each of its members.
    Variant(Rc<Definition>, usize, Vec<Literal>),
    /// With the indices of the choices that are on.
    Flags(Rc<Definition>, Vec<usize>),
}

pub struct Graph {
    pub identifier: String,
    pub path: String,
    pub parameters: Vec<Constant>,
    pub states: Vec<Constant>,
    pub events: Vec<Constant>,
    pub curves: Vec<Constant>,
}

pub struct Constant {
    pub name: String,
    pub identifier: String,
    pub doc: &'static str,
}

impl Type {
    /// The value of a new item of a list.
    pub fn initial(&self) -> Literal {
        match self {
            Self::Bool => Literal::Bool(false),
            Self::Int => Literal::Int(0),
            Self::Float => Literal::Float(0.0),
            Self::Text => Literal::Text(String::new()),
            Self::Vector(length) => Literal::Vector(vec![0.0; *length]),
            Self::Entity => Literal::Entity(None),
            Self::Asset => Literal::Asset { id: None, path: None },
            Self::Option(inner) => Literal::Option(inner.clone(), None),
            Self::List(item) => Literal::List(item.clone(), Vec::new()),
            Self::Defined(definition) => definition.initial(),
        }
    }
}

pub fn defaults_of(members: &[Member]) -> Vec<Literal> {
    members.iter().map(|member| member.default.clone()).collect()
}

impl Definition {
    /// An enum starts as its first variant.
    pub fn initial(self: &Rc<Self>) -> Literal {
        match &self.shape {
            Shape::Struct(members) => Literal::Struct(self.clone(), defaults_of(members)),
            Shape::Enum(variants) => Literal::Variant(self.clone(), 0, defaults_of(&variants[0].members)),
            Shape::Flags(_) => Literal::Flags(self.clone(), Vec::new()),
        }
    }

    /// None but a struct's.
    pub fn members(&self) -> &[Member] {
        if let Shape::Struct(members) = &self.shape { members } else { &[] }
    }

    /// None for a struct.
    pub fn choices(&self) -> &[Choice] {
        match &self.shape {
            Shape::Struct(_) => &[],
            Shape::Enum(choices) | Shape::Flags(choices) => choices,
        }
    }

    /// Whether it is an enum of which some variant has fields.
    pub fn has_payloads(&self) -> bool {
        self.choices().iter().any(|choice| !choice.members.is_empty())
    }

    /// Whether the number of each choice fits 32 bits.
    pub fn has_small_numbers(&self) -> bool {
        self.choices().iter().all(|choice| i32::try_from(choice.number).is_ok())
    }
}
