//! Writes ASCII FBX files.

const TICKS_PER_SECOND: f64 = 46_186_158_000.0;

#[derive(Default)]
pub struct Fbx {
    objects: String,
    connections: String,
    count: u32,
}

/// The scene's root.
pub const ROOT: u32 = 0;

pub fn array<T: ToString>(name: &str, values: &[T]) -> String {
    let numbers: Vec<_> = values.iter().map(T::to_string).collect();
    format!("{name}: *{} {{\na: {}\n}}\n", values.len(), numbers.join(","))
}

/// Each is a name and its numbers. A name that starts with `+` is the user's own.
pub fn properties(all: &[(&str, &str)]) -> String {
    let line = |(name, value): &(&str, &str)| match name.strip_prefix('+') {
        Some(name) => format!("P: \"{name}\", \"int\", \"\", \"U\",{value}\n"),
        None => format!("P: \"{name}\", \"\", \"\", \"A\",{value}\n"),
    };
    format!("Properties70: {{\n{}}}\n", all.iter().map(line).collect::<String>())
}

/// A layer with a value for each corner.
pub fn layer(kind: &str, number: u32, name: &str, values: &str) -> String {
    format!(
        "LayerElement{kind}: {number} {{\nName: \"{name}\"\nMappingInformationType: \"ByPolygonVertex\"\n\
         ReferenceInformationType: \"Direct\"\n{values}}}\n"
    )
}

fn ticks(seconds: f64) -> i64 {
    (seconds * TICKS_PER_SECOND) as i64
}

impl Fbx {
    /// `class` is as in `Model::Door`. Returns its id.
    pub fn add(&mut self, kind: &str, class: &str, subtype: &str, body: &str, parent: Option<u32>) -> u32 {
        self.count += 1;
        self.objects += &format!("{kind}: {}, \"{class}\", \"{subtype}\" {{\n{body}}}\n", self.count);
        if let Some(parent) = parent {
            self.connect(self.count, parent);
        }
        self.count
    }

    pub fn connect(&mut self, child: u32, parent: u32) {
        self.connections += &format!("C: \"OO\",{child},{parent}\n");
    }

    fn connect_property(&mut self, child: u32, parent: u32, property: &str) {
        self.connections += &format!("C: \"OP\",{child},{parent}, \"{property}\"\n");
    }

    pub fn node(&mut self, name: &str, parent: u32, own: &[(&str, &str)]) -> u32 {
        self.add("Model", &format!("Model::{name}"), "Null", &properties(own), Some(parent))
    }

    /// Its corners are the origin, 1 along X and 1 along Y.
    pub fn triangle(&mut self, node: u32, layers: &str) -> u32 {
        let body = array("Vertices", &[0, 0, 0, 1, 0, 0, 0, 1, 0]) + &*array("PolygonVertexIndex", &[0, 1, -3]);
        self.add("Geometry", "Geometry::Triangle", "Mesh", &(body + layers), Some(node))
    }

    pub fn material(&mut self, name: &str, node: u32, own: &[(&str, &str)]) -> u32 {
        let body = format!("ShadingModel: \"phong\"\n{}", properties(own));
        self.add("Material", &format!("Material::{name}"), "", &body, Some(node))
    }

    pub fn texture(&mut self, file: &str, material: u32, slot: &str, own: &[(&str, &str)]) {
        let body = format!("{}RelativeFilename: \"{file}\"\n", properties(own));
        let texture = self.add("Texture", "Texture::Map", "", &body, None);
        self.connect_property(texture, material, slot);
    }

    /// A take over these seconds. Returns its layer.
    pub fn take(&mut self, name: &str, [start, stop]: [f64; 2]) -> u32 {
        let range = properties(&[("LocalStart", &ticks(start).to_string()), ("LocalStop", &ticks(stop).to_string())]);
        let stack = self.add("AnimationStack", &format!("AnimStack::{name}"), "", &range, None);
        self.add("AnimationLayer", "AnimLayer::Base", "", "", Some(stack))
    }

    /// Straight lines between keys of a time and a value. `target` is an object, its property and a component of that.
    pub fn animate(&mut self, layer: u32, (object, property, component): (u32, &str, &str), keys: &[(f64, f64)]) {
        let component = format!("d|{component}");
        let node =
            self.add("AnimationCurveNode", "AnimCurveNode::N", "", &properties(&[(&component, "0")]), Some(layer));
        self.connect_property(node, object, property);
        let body = [
            array("KeyTime", &keys.iter().map(|key| ticks(key.0)).collect::<Vec<_>>()),
            array("KeyValueFloat", &keys.iter().map(|key| key.1).collect::<Vec<_>>()),
            array("KeyAttrFlags", &[4]),
            array("KeyAttrDataFloat", &[0; 4]),
            array("KeyAttrRefCount", &[keys.len()]),
        ];
        let curve = self.add("AnimationCurve", "AnimCurve::", "", &body.concat(), None);
        self.connect_property(curve, node, &component);
    }

    /// In metres.
    pub fn text(&self) -> String {
        let Self { objects, connections, .. } = self;
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nGlobalSettings: {{\n{}}}\n\
             Objects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n",
            properties(&[("UnitScaleFactor", "100")])
        )
    }
}
