//! What must hold for any preset of a font's look.

use authoring::font::bake::looks::library;

/// One that can be read is read alike after it has been written.
pub fn preset(bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = folder.path().join("fuzzed.look.ron");
    std::fs::write(&file, bytes).expect("room for the file");
    let Ok(preset) = library::read(&file) else { return };
    library::write(&file, &preset.effects).expect("room for the file");
    assert_eq!(library::read(&file), Ok(preset));
}
