//! What must hold for any string table.

use std::path::Path;

use authoring::strings::{ENDINGS, Table, message};

/// In whichever format the bytes can be read, strings that are written in their places read back as written.
pub fn table(bytes: &[u8]) {
    for ending in ENDINGS {
        let path = format!("fuzzed{ending}");
        let Ok(table) = Table::parse(bytes, Path::new(""), &path) else { continue };
        for entry in &table.entries {
            message::shown(&entry.text);
        }
        let texts: Vec<_> = table.entries.iter().map(|entry| format!("{}\u{e000}", entry.text)).collect();
        let rewritten = table.rewritten(&texts);
        // Other strings can change which row looks like a header, and so only these two formats are exact.
        if [".po", ".json"].contains(&ending) {
            let again = Table::parse(&rewritten, Path::new(""), &path).expect("what was written can be read");
            assert_eq!(again.entries.into_iter().map(|entry| entry.text).collect::<Vec<_>>(), texts);
        }
    }
}
