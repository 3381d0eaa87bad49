//! Shortcuts as they are shown, and as the file of keys spells them.

use egui::{Key, KeyboardShortcut, Modifiers};

pub const CLIPBOARD_KEYS: &str = "X, C and V with Ctrl are the system's keys for Cut, Copy and Paste";

pub fn is_modifier(key: Key) -> bool {
    use Key::{AltLeft, AltRight, ControlLeft, ControlRight, ShiftLeft, ShiftRight, SuperLeft, SuperRight};
    matches!(key, ShiftLeft | ShiftRight | ControlLeft | ControlRight | AltLeft | AltRight | SuperLeft | SuperRight)
}

/// egui reports one key as both `ctrl` and `command`. Without the double, shortcuts can be compared with `==`.
pub fn plain_modifiers(modifiers: Modifiers) -> Modifiers {
    Modifiers { ctrl: modifiers.ctrl && !modifiers.command, mac_cmd: false, ..modifiers }
}

/// egui turns these into Cut, Copy and Paste whatever else is held, so they can be given to nothing else.
pub fn is_clipboard_key(shortcut: &KeyboardShortcut) -> bool {
    shortcut.modifiers.command && matches!(shortcut.logical_key, Key::X | Key::C | Key::V)
}

/// Whether a text field has a use for it.
pub fn is_for_text(shortcut: &KeyboardShortcut) -> bool {
    let is_function_key = (Key::F1..=Key::F35).contains(&shortcut.logical_key);
    !shortcut.modifiers.command && !shortcut.modifiers.alt && !is_function_key
}

/// Punctuation keys are shown as they are printed, not by name.
pub fn shown(ctx: &egui::Context, shortcut: &KeyboardShortcut) -> String {
    let key = shortcut.logical_key;
    let symbol = match key {
        Key::Escape => "Esc",
        Key::Quote => "'",
        Key::ArrowLeft => "←",
        Key::ArrowRight => "→",
        Key::ArrowUp => "↑",
        Key::ArrowDown => "↓",
        _ => key.symbol_or_name(),
    };
    let text = ctx.format_shortcut(shortcut);
    let modifiers = text.strip_suffix(key.name()).or(text.strip_suffix(key.symbol_or_name())).unwrap_or_default();
    format!("{modifiers}{symbol}")
}

pub fn written(shortcut: &KeyboardShortcut) -> String {
    let held = shortcut.modifiers;
    let modifiers = [(held.command, "Ctrl+"), (held.ctrl, "MacCtrl+"), (held.alt, "Alt+"), (held.shift, "Shift+")];
    let names = modifiers.into_iter().filter(|(is_held, _)| *is_held).map(|(_, name)| name);
    names.chain([shortcut.logical_key.name()]).collect()
}

/// Reads what [`written`] gives, in either letter case, and with punctuation as it is printed.
pub fn parse(text: &str) -> Result<KeyboardShortcut, String> {
    let mut modifiers = Modifiers::NONE;
    let mut rest = text.trim();
    while let Some((name, after)) = rest.split_once('+').filter(|(name, _)| !name.is_empty()) {
        match name.trim().to_lowercase().as_str() {
            "ctrl" | "control" | "cmd" => modifiers.command = true,
            "macctrl" => modifiers.ctrl = true,
            "alt" | "option" => modifiers.alt = true,
            "shift" => modifiers.shift = true,
            _ => return Err(format!("\"{}\" is not Ctrl, Alt or Shift", name.trim())),
        }
        rest = after.trim();
    }
    if rest.is_empty() {
        return Err("a key is missing; the comma's name is Comma".to_owned());
    }
    let by_name = || Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(rest));
    let key = Key::from_name(rest).or_else(by_name).filter(|key| !is_modifier(*key));
    let key = key.ok_or_else(|| format!("\"{rest}\" is not the name of a key"))?;
    let shortcut = KeyboardShortcut::new(plain_modifiers(modifiers), key);
    if is_clipboard_key(&shortcut) {
        return Err(CLIPBOARD_KEYS.to_owned());
    }
    Ok(shortcut)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shortcut_that_can_be_chosen_reads_back() {
        for key in Key::ALL.iter().filter(|key| !is_modifier(**key)) {
            for modifiers in [Modifiers::NONE, Modifiers::CTRL, Modifiers::COMMAND | Modifiers::ALT | Modifiers::SHIFT]
            {
                let shortcut = KeyboardShortcut::new(modifiers, *key);
                assert_eq!(parse(&written(&shortcut)).ok(), Some(shortcut).filter(|it| !is_clipboard_key(it)));
            }
        }
        assert_eq!(parse(" ctrl + + "), Ok(KeyboardShortcut::new(Modifiers::COMMAND, Key::Plus)));
    }
}
