//! The packed form of the binary that every host gets.
//!
//! It is a series of LZ4 blocks, each after its length and the xxHash32 of what it unpacks to, both as 32 bits in
//! little-endian order. A length of 0 ends it. Deflate would be a tenth smaller, but takes a host's gzip 30 ms to
//! undo, and the fastest inflater 10 ms.
#![no_std]

/// How much a block unpacks to, at most.
pub const BLOCK: usize = 512 << 10;
/// What LZ4 may make of a block that does not compress.
const PACKED_BLOCK: usize = BLOCK + BLOCK / 255 + 16;
/// What follows the last block.
pub const END: [u8; 8] = [0; 8];

/// What goes before `packed`, which is `plain` as an LZ4 block.
pub fn header(plain: &[u8], packed: &[u8]) -> [u8; 8] {
    (u64::from(checksum(plain)) << 32 | packed.len() as u64).to_le_bytes()
}

fn checksum(plain: &[u8]) -> u32 {
    twox_hash::XxHash32::oneshot(0, plain)
}

/// Room to work in, which is too much for a thread's stack.
pub const ROOM: usize = PACKED_BLOCK + BLOCK;

/// `fill` reads exactly enough for its buffer, and `take` gets each block once it is verified. Nothing is read past the
/// end. `None` if the input is short or damaged.
pub fn unpack(
    room: &mut [u8],
    mut fill: impl FnMut(&mut [u8]) -> Option<()>,
    mut take: impl FnMut(&[u8]),
) -> Option<()> {
    let (packed, plain) = room.split_at_mut_checked(PACKED_BLOCK)?;
    loop {
        let mut written = END;
        fill(&mut written)?;
        if written == END {
            return Some(());
        }
        let packed = packed.get_mut(..u64::from_le_bytes(written) as u32 as usize)?;
        fill(packed)?;
        let length = lz4_flex::block::decompress_into(packed, plain).ok()?;
        let plain = plain.get(..length).filter(|plain| header(plain, packed) == written)?;
        take(plain);
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::io::Read;
    use std::vec;
    use std::vec::Vec;

    use super::*;

    fn unpacked(mut input: &[u8]) -> Option<(Vec<u8>, usize)> {
        let mut whole = Vec::new();
        unpack(&mut vec![0; ROOM], |buffer| input.read_exact(buffer).ok(), |block| whole.extend(block))?;
        Some((whole, input.len()))
    }

    #[test]
    fn only_a_whole_and_unchanged_stream_unpacks() {
        let plain = b"the same words, the same words, the same words again";
        let mut packed = [0; 128];
        let length = lz4_flex::block::compress_into(plain, &mut packed).unwrap();
        let block = [&header(plain, &packed[..length]), &packed[..length]].concat();
        let stream = [&block[..], &block, &END].concat();
        assert_eq!(unpacked(&[&stream, &b"next"[..]].concat()), Some((plain.repeat(2), 4)));
        for index in 0..stream.len() {
            assert_eq!(unpacked(&stream[..index]), None, "cut at {index}");
            let mut damaged = stream.clone();
            damaged[index] ^= 0x10;
            assert_eq!(unpacked(&damaged), None, "changed at {index}");
        }
    }
}
