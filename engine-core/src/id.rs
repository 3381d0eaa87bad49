//! The ids of records and assets, which every other module may use.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

/// Defines an id that wraps a random UUID. The nil default means "none" and is written as empty text.
macro_rules! random_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub uuid::Uuid);

        impl $name {
            /// A new id, unlike any other.
            pub fn random() -> Self {
                Self(uuid::Uuid::new_v4())
            }

            /// The same id for the same bytes, wherever it is worked out.
            pub fn derived(from: &[u8]) -> Self {
                Self(uuid::Builder::from_random_bytes(xxh3_128(from).to_le_bytes()).into_uuid())
            }

            /// `None` for the default id, which refers to nothing.
            pub fn some(self) -> Option<Self> {
                if self.0.is_nil() { None } else { Some(self) }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                if self.0.is_nil() { Ok(()) } else { self.0.fmt(f) }
            }
        }

        impl std::str::FromStr for $name {
            type Err = uuid::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                if text.is_empty() { Ok(Self::default()) } else { uuid::Uuid::try_parse(text).map(Self) }
            }
        }
    };
}

random_id! {
    /// Names a record for as long as it exists, whatever it is renamed to.
    RecordId
}

random_id! {
    /// The id in an asset's handle.
    AssetId
}

/// An asset, or a part of one. Written as `"ID"` or `"ID#mesh/Door"`; the default refers to nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetRef {
    /// The asset, or the one that holds the part.
    pub id: AssetId,
    /// `KIND/NAME`. A name outlasts a re-export that reorders the file, which an index would not.
    pub part: Option<Arc<str>>,
}

impl AssetRef {
    /// Refers to a part of an asset, such as the `"mesh"` named `"Door"`.
    pub fn part_of(id: AssetId, kind: &str, name: &str) -> Self {
        Self { id, part: Some(format!("{kind}/{name}").into()) }
    }

    /// Whether it refers to anything.
    pub fn is_set(&self) -> bool {
        self.id.some().is_some()
    }

    /// The part's kind and name.
    pub fn split_part(&self) -> Option<(&str, &str)> {
        self.part.as_deref().map(|part| part.split_once('/').unwrap_or(("", part)))
    }
}

impl From<AssetId> for AssetRef {
    fn from(id: AssetId) -> Self {
        Self { id, part: None }
    }
}

impl fmt::Display for AssetRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.id.fmt(f)?;
        if let Some(part) = &self.part {
            write!(f, "#{part}")?;
        }
        Ok(())
    }
}

impl serde::Serialize for AssetRef {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for AssetRef {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
    }
}

impl FromStr for AssetRef {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(match text.split_once('#') {
            Some((id, part)) => Self { id: id.parse()?, part: Some(part.into()) },
            None => text.parse::<AssetId>()?.into(),
        })
    }
}
