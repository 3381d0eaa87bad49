//! The names that C# and the generated file have other uses for.

use crate::codegen::names::{Role, is_among};

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal default
    delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int
    interface internal is lock long namespace new null object operator out override params private protected public
    readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof
    uint ulong unchecked unsafe ushort using virtual void volatile while";

/// Words that are keywords only where a type could stand too.
const CONTEXTUAL_KEYWORDS: &str = "allows and async await closed dynamic extension file from global managed nameof nint
    not notnull nuint or partial record required safe scoped union unmanaged var when where with yield";

const OWN_TYPES: &str = "Graphs Json Readers System Vec2 Vec3 Vec4";

/// What every class inherits.
const OBJECT_MEMBERS: &str = "Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString";

/// What components and variants have besides their fields. A property takes the names of its accessors too.
const OWN_MEMBERS: &str = "ComponentName Number Read get_Number set_Number";

/// No member may be named as the class that holds it.
const GRAPH_PARTS: &str = "Curves Events Graphs Parameters Path States";

pub fn is_keyword(word: &str) -> bool {
    is_among(KEYWORDS, word)
}

pub fn is_reserved(role: Role, identifier: &str) -> bool {
    let is_in = |list| is_among(list, identifier);
    is_keyword(identifier)
        || match role {
            Role::Type => is_in(CONTEXTUAL_KEYWORDS) || is_in(OWN_TYPES) || is_in(OWN_MEMBERS) || is_in(OBJECT_MEMBERS),
            Role::Field { owner } => identifier == owner || is_in(OBJECT_MEMBERS) || is_in(OWN_MEMBERS),
            Role::Choice => false,
            Role::Graph | Role::Constant => is_in(OBJECT_MEMBERS) || is_in(GRAPH_PARTS),
        }
}
