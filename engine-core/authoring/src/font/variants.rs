//! Writes the text, XML and binary variants of BMFont from the JSON one.

use serde_json::{Map, Value, json};

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn attributes(tag: &Value, is_xml: bool) -> String {
    let attribute = |(key, value): (&String, &Value)| match value {
        Value::String(text) => {
            let text = text.replace(char::is_control, " ");
            let text = if is_xml {
                text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
            } else if text.split_once('"').is_some_and(|(_, rest)| rest.contains('=')) {
                // The text variant has no escapes, and a quote before an equals sign could start another field.
                text.replace('"', "'")
            } else {
                text
            };
            format!(" {key}=\"{text}\"")
        }
        _ => format!(" {key}={0}{1}{0}", if is_xml { "\"" } else { "" }, value.to_string().trim_matches(['[', ']'])),
    };
    tag.as_object().into_iter().flat_map(Map::iter).map(attribute).collect()
}

/// The XML variant, or else the text one.
pub fn tagged(all: &Value, is_xml: bool) -> String {
    let line = |name: &str, tag: &Value, indent: &str| {
        if is_xml {
            format!("{indent}<{name}{}/>\n", attributes(tag, true))
        } else {
            format!("{name}{}\n", attributes(tag, false))
        }
    };
    let group = |name: &str, tags: &[Value]| {
        let count = if name == "page" { String::new() } else { attributes(&json!({ "count": tags.len() }), is_xml) };
        let lines: String = tags.iter().map(|tag| line(name, tag, "    ")).collect();
        if is_xml {
            format!("  <{name}s{count}>\n{lines}  </{name}s>\n")
        } else if name == "page" {
            lines
        } else {
            format!("{name}s{count}\n{lines}")
        }
    };
    let pages: Vec<_> =
        items(&all["pages"]).iter().enumerate().map(|(id, file)| json!({ "id": id, "file": file })).collect();
    let field = all.get("distanceField").map(|tag| line("distanceField", tag, "  ")).unwrap_or_default();
    let head = [line("info", &all["info"], "  "), line("common", &all["common"], "  "), group("page", &pages)].concat();
    let lists = [group("char", items(&all["chars"])), group("kerning", items(&all["kernings"]))].concat();
    // Readers of the text variant count on the order of its lines, so the unofficial one comes last there.
    if is_xml {
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<font>\n{head}{field}{lists}</font>\n")
    } else {
        [head, lists, field].concat()
    }
}

pub fn binary(all: &Value) -> Vec<u8> {
    let whole = |value: &Value| value.as_i64().unwrap_or(0);
    let packed = |tag: &Value, widths: &[usize]| -> Vec<u8> {
        tag.as_object()
            .into_iter()
            .flat_map(Map::values)
            .zip(widths)
            .flat_map(|(value, width)| whole(value).to_le_bytes().into_iter().take(*width))
            .collect()
    };
    let ended = |name: &Value| [name.as_str().unwrap_or_default().replace('\0', " ").as_bytes(), &[0]].concat();
    let info = &all["info"];
    let flags = whole(&info["smooth"]) << 7 | 0x40 | whole(&info["italic"]) << 5 | whole(&info["bold"]) << 4;
    let sides = items(&info["padding"])
        .iter()
        .chain(items(&info["spacing"]))
        .chain([&info["outline"]])
        .map(|it| whole(it) as u8);
    let blocks = [
        [packed(info, &[0, 2]), vec![flags as u8, 0, 100, 0, 1], sides.collect(), ended(&info["face"])].concat(),
        packed(&all["common"], &[2, 2, 2, 2, 2, 1, 1, 1, 1, 1]),
        items(&all["pages"]).iter().flat_map(ended).collect(),
        items(&all["chars"]).iter().flat_map(|tag| packed(tag, &[4, 2, 2, 2, 2, 2, 2, 2, 1, 1])).collect(),
        items(&all["kernings"]).iter().flat_map(|tag| packed(tag, &[4, 4, 2])).collect(),
    ];
    let blocks = (1..).zip(blocks).filter(|(kind, block)| *kind < 5 || !block.is_empty());
    let mut file = b"BMF\x03".to_vec();
    for (kind, block) in blocks {
        file.push(kind);
        file.extend((block.len() as u32).to_le_bytes());
        file.extend(block);
    }
    file
}
