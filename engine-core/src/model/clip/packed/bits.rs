//! A stream of bits, which fill each byte from its lowest bit up.

/// What reading past the end gives.
const CUT_OFF: &str = "its packed keys are cut off";
pub const DAMAGED: &str = "its packed keys are damaged";

/// How many bits it takes to write `number`.
pub fn bit_length(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
}

/// How many bits [`BitWriter::number`] writes for a number of this [`bit_length`].
pub fn coded_length(length: u32, low_bits: u32) -> u32 {
    match length.saturating_sub(low_bits) {
        0 => low_bits + 1,
        high_bits => low_bits + 2 * high_bits,
    }
}

#[derive(Default)]
pub struct BitWriter {
    bytes: Vec<u8>,
    /// The bits that do not yet fill a byte, and how many those are.
    pending: u64,
    pending_count: u32,
}

impl BitWriter {
    /// The lowest `count` bits of `value`, lowest first. `count` is at most 32.
    pub fn bits(&mut self, value: u32, count: u32) {
        self.pending |= (u64::from(value) & ((1 << count) - 1)) << self.pending_count;
        self.pending_count += count;
        while self.pending_count >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.pending_count -= 8;
        }
    }

    /// A code that is short for numbers of up to `low_bits` bits, and grows by two bits for each bit more.
    pub fn number(&mut self, number: u32, low_bits: u32) {
        let high_bits = bit_length(number).saturating_sub(low_bits);
        self.bits(0, high_bits);
        self.bits(1, 1);
        // The highest of any high bits is known to be set.
        self.bits(number, low_bits + high_bits.saturating_sub(1));
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bits(0, 7);
        self.bytes
    }
}

pub struct BitReader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// At least the next 57 bits. Those past the end are zero.
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.position / 8..];
        let word = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 8];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        u64::from_le_bytes(word) >> (self.position % 8)
    }

    fn skip(&mut self, count: u32) -> Result<(), &'static str> {
        let end = self.position + count as usize;
        if end.div_ceil(8) > self.bytes.len() {
            return Err(CUT_OFF);
        }
        self.position = end;
        Ok(())
    }

    /// `count` is at most 32.
    pub fn bits(&mut self, count: u32) -> Result<u32, &'static str> {
        let value = self.peek() & ((1 << count) - 1);
        self.skip(count)?;
        Ok(value as u32)
    }

    /// What [`BitWriter::number`] wrote.
    pub fn number(&mut self, low_bits: u32) -> Result<u32, &'static str> {
        let high_bits = self.peek().trailing_zeros();
        self.skip(high_bits + 1)?;
        if high_bits == 0 {
            return self.bits(low_bits);
        }
        let highest = low_bits + high_bits - 1;
        if highest >= u32::BITS {
            return Err(DAMAGED);
        }
        Ok((1 << highest) | self.bits(highest)?)
    }
}
