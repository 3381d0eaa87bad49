//! Pictures whose pixels are indices into a palette.

/// The most pixels along a texture's side.
pub const MAX_SIDE: u32 = 8192;

const PALETTE_BYTES: usize = 768;
/// In a texture whose name begins with `{`, this index is a hole.
const HOLE: u8 = 255;
/// Quake shows the colours from here on at full brightness, whatever the light.
const FIRST_FULLBRIGHT: u8 = 224;

/// 256 colours in sRGB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette([[u8; 3]; 256]);

impl Palette {
    /// The colours that a WAD2 file means if it holds none.
    pub fn quake() -> Self {
        Self(QUAKE_COLORS.map(|color| {
            let [_, red, green, blue] = color.to_be_bytes();
            [red, green, blue]
        }))
    }

    /// From Quake's `palette.lmp`, or from Quake 2's `colormap.pcx`. Both end in the colours.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        bytes.last_chunk::<PALETTE_BYTES>().map(|colors| Self::padded(colors))
    }

    /// Colours that are not given are black.
    pub(crate) fn padded(bytes: &[u8]) -> Self {
        let (colors, _) = bytes.as_chunks::<3>();
        Self(std::array::from_fn(|index| colors.get(index).copied().unwrap_or_default()))
    }
}

/// A texture at its full size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    /// Row after row, from the top.
    pub(crate) indices: Vec<u8>,
    pub(crate) palette: Palette,
    pub(crate) has_holes: bool,
    pub(crate) has_fullbrights: bool,
}

impl Texture {
    /// Reads a Quake 2 `.wal` file.
    pub fn from_wal(bytes: &[u8], palette: &Palette) -> Result<Self, String> {
        const NAME_BYTES: usize = 32;
        Self::from_mips(bytes, NAME_BYTES, palette.clone())
    }

    /// Reads a name of `name_bytes`, a width, a height and the offset of the pixels.
    pub(crate) fn from_mips(bytes: &[u8], name_bytes: usize, palette: Palette) -> Result<Self, String> {
        let field = |place: usize| u32_at(bytes, name_bytes + place * 4).ok_or("it is cut off");
        let width = field(0)?;
        let height = field(1)?;
        if width == 0 || height == 0 || width.max(height) > MAX_SIDE {
            return Err(format!("it is {width} by {height} pixels, and each side must be from 1 to {MAX_SIDE}"));
        }
        let offset = field(2)? as usize;
        if offset == 0 {
            return Err("it holds no pixels".to_owned());
        }
        let pixels = bytes.get(offset..).and_then(|rest| rest.get(..(width * height) as usize));
        let indices = pixels.ok_or("it is cut off")?.to_vec();
        Ok(Self { width, height, indices, palette, has_holes: false, has_fullbrights: false })
    }

    /// Red, green, blue and alpha for each pixel.
    pub fn colors(&self) -> Vec<u8> {
        // A hole's own colour is a loud pink or blue, which filtering would smear over the edges.
        let hole = if self.has_holes { self.mean_color() } else { [0; 3] };
        let pixel = |&index: &u8| {
            let is_hole = self.is_hole(index);
            let [red, green, blue] = if is_hole { hole } else { self.palette.0[usize::from(index)] };
            [red, green, blue, if is_hole { 0 } else { 255 }]
        };
        self.indices.iter().flat_map(pixel).collect()
    }

    /// As [`Self::colors`], with black for each pixel that does not glow. `None` if none does.
    pub fn glow(&self) -> Option<Vec<u8>> {
        let glows = |index: u8| self.has_fullbrights && index >= FIRST_FULLBRIGHT && !self.is_hole(index);
        let pixel = |&index: &u8| {
            let [red, green, blue] = if glows(index) { self.palette.0[usize::from(index)] } else { [0; 3] };
            [red, green, blue, 255]
        };
        self.indices.iter().copied().any(glows).then(|| self.indices.iter().flat_map(pixel).collect())
    }

    fn is_hole(&self, index: u8) -> bool {
        self.has_holes && index == HOLE
    }

    fn mean_color(&self) -> [u8; 3] {
        let mut sums = [0_u64; 3];
        let mut count = 0;
        for &index in self.indices.iter().filter(|index| !self.is_hole(**index)) {
            for (sum, part) in sums.iter_mut().zip(self.palette.0[usize::from(index)]) {
                *sum += u64::from(part);
            }
            count += 1;
        }
        sums.map(|sum| (sum / count.max(1)) as u8)
    }
}

pub(crate) fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

#[rustfmt::skip]
const QUAKE_COLORS: [u32; 256] = [
    0x000000, 0x0f0f0f, 0x1f1f1f, 0x2f2f2f, 0x3f3f3f, 0x4b4b4b, 0x5b5b5b, 0x6b6b6b,
    0x7b7b7b, 0x8b8b8b, 0x9b9b9b, 0xababab, 0xbbbbbb, 0xcbcbcb, 0xdbdbdb, 0xebebeb,
    0x0f0b07, 0x170f0b, 0x1f170b, 0x271b0f, 0x2f2313, 0x372b17, 0x3f2f17, 0x4b371b,
    0x533b1b, 0x5b431f, 0x634b1f, 0x6b531f, 0x73571f, 0x7b5f23, 0x836723, 0x8f6f23,
    0x0b0b0f, 0x13131b, 0x1b1b27, 0x272733, 0x2f2f3f, 0x37374b, 0x3f3f57, 0x474767,
    0x4f4f73, 0x5b5b7f, 0x63638b, 0x6b6b97, 0x7373a3, 0x7b7baf, 0x8383bb, 0x8b8bcb,
    0x000000, 0x070700, 0x0b0b00, 0x131300, 0x1b1b00, 0x232300, 0x2b2b07, 0x2f2f07,
    0x373707, 0x3f3f07, 0x474707, 0x4b4b0b, 0x53530b, 0x5b5b0b, 0x63630b, 0x6b6b0f,
    0x070000, 0x0f0000, 0x170000, 0x1f0000, 0x270000, 0x2f0000, 0x370000, 0x3f0000,
    0x470000, 0x4f0000, 0x570000, 0x5f0000, 0x670000, 0x6f0000, 0x770000, 0x7f0000,
    0x131300, 0x1b1b00, 0x232300, 0x2f2b00, 0x372f00, 0x433700, 0x4b3b07, 0x574307,
    0x5f4707, 0x6b4b0b, 0x77530f, 0x835713, 0x8b5b13, 0x975f1b, 0xa3631f, 0xaf6723,
    0x231307, 0x2f170b, 0x3b1f0f, 0x4b2313, 0x572b17, 0x632f1f, 0x733723, 0x7f3b2b,
    0x8f4333, 0x9f4f33, 0xaf632f, 0xbf772f, 0xcf8f2b, 0xdfab27, 0xefcb1f, 0xfff31b,
    0x0b0700, 0x1b1300, 0x2b230f, 0x372b13, 0x47331b, 0x533723, 0x633f2b, 0x6f4733,
    0x7f533f, 0x8b5f47, 0x9b6b53, 0xa77b5f, 0xb7876b, 0xc3937b, 0xd3a38b, 0xe3b397,
    0xab8ba3, 0x9f7f97, 0x937387, 0x8b677b, 0x7f5b6f, 0x775363, 0x6b4b57, 0x5f3f4b,
    0x573743, 0x4b2f37, 0x43272f, 0x371f23, 0x2b171b, 0x231313, 0x170b0b, 0x0f0707,
    0xbb739f, 0xaf6b8f, 0xa35f83, 0x975777, 0x8b4f6b, 0x7f4b5f, 0x734353, 0x6b3b4b,
    0x5f333f, 0x532b37, 0x47232b, 0x3b1f23, 0x2f171b, 0x231313, 0x170b0b, 0x0f0707,
    0xdbc3bb, 0xcbb3a7, 0xbfa39b, 0xaf978b, 0xa3877b, 0x977b6f, 0x876f5f, 0x7b6353,
    0x6b5747, 0x5f4b3b, 0x533f33, 0x433327, 0x372b1f, 0x271f17, 0x1b130f, 0x0f0b07,
    0x6f837b, 0x677b6f, 0x5f7367, 0x576b5f, 0x4f6357, 0x475b4f, 0x3f5347, 0x374b3f,
    0x2f4337, 0x2b3b2f, 0x233327, 0x1f2b1f, 0x172317, 0x0f1b13, 0x0b130b, 0x070b07,
    0xfff31b, 0xefdf17, 0xdbcb13, 0xcbb70f, 0xbba70f, 0xab970b, 0x9b8307, 0x8b7307,
    0x7b6307, 0x6b5300, 0x5b4700, 0x4b3700, 0x3b2b00, 0x2b1f00, 0x1b0f00, 0x0b0700,
    0x0000ff, 0x0b0bef, 0x1313df, 0x1b1bcf, 0x2323bf, 0x2b2baf, 0x2f2f9f, 0x2f2f8f,
    0x2f2f7f, 0x2f2f6f, 0x2f2f5f, 0x2b2b4f, 0x23233f, 0x1b1b2f, 0x13131f, 0x0b0b0f,
    0x2b0000, 0x3b0000, 0x4b0700, 0x5f0700, 0x6f0f00, 0x7f1707, 0x931f07, 0xa3270b,
    0xb7330f, 0xc34b1b, 0xcf632b, 0xdb7f3b, 0xe3974f, 0xe7ab5f, 0xefbf77, 0xf7d38b,
    0xa77b3b, 0xb79b37, 0xc7c337, 0xe7e357, 0x7fbfff, 0xabe7ff, 0xd7ffff, 0x670000,
    0x8b0000, 0xb30000, 0xd70000, 0xff0000, 0xfff393, 0xfff7c7, 0xffffff, 0x9f5b53,
];
