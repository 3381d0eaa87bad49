//! Why JSON could not be read.

use std::fmt;

/// JSON that does not fit its schema.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Misfit {
    /// The way to the value, such as `kind.Point.range` or `keys.2`. It is empty for the whole.
    pub field: String,
    /// What is wrong with it, to follow its name.
    pub cause: String,
}

impl Misfit {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self { field: String::new(), cause: cause.to_string() }
    }

    /// As seen from what holds the value under `step`.
    #[must_use]
    pub fn within(self, step: impl fmt::Display) -> Self {
        let field = if self.field.is_empty() { step.to_string() } else { format!("{step}.{}", self.field) };
        Self { field, ..self }
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.field.as_str() {
            "" => write!(f, "the value {}", self.cause),
            field => write!(f, "`{field}` {}", self.cause),
        }
    }
}

impl std::error::Error for Misfit {}
