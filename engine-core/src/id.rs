/// Defines an id that wraps a random UUID. The nil default means "none" and is written as empty text.
macro_rules! random_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub uuid::Uuid);

        impl $name {
            pub fn random() -> Self {
                Self(uuid::Uuid::new_v4())
            }

            /// The same id for the same bytes, wherever it is worked out.
            pub fn derived(from: &[u8]) -> Self {
                Self(uuid::Builder::from_random_bytes(crate::text::long_hash(from).to_le_bytes()).into_uuid())
            }

            /// `None` for the default id, which refers to nothing.
            pub fn some(self) -> Option<Self> {
                (!self.0.is_nil()).then_some(self)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.some().map_or(Ok(()), |id| id.0.fmt(f))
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

pub(crate) use random_id;
