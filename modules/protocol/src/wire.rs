//! How messages are laid out in a frame's body. Both ends come from one build, so there are no versions or field names.

use std::io;

use crate::frame::malformed;

pub trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);
    fn take(input: &mut &[u8]) -> Option<Self>;

    fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.put(&mut out);
        out
    }

    fn decode(mut input: &[u8]) -> io::Result<Self> {
        Self::take(&mut input).filter(|_| input.is_empty()).ok_or_else(|| malformed("a malformed message"))
    }
}

/// Declares a struct that is laid out as its fields, in order.
macro_rules! message {
    ($(#[$about:meta])* pub struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $type:ty,)* }) => {
        $(#[$about])*
        pub struct $name { $($(#[$doc])* pub $field: $type,)* }

        impl $crate::Wire for $name {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                Some($name { $($field: $crate::Wire::take(input)?,)* })
            }
        }
    };
}
pub(crate) use message;

impl Wire for u64 {
    fn put(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    fn take(input: &mut &[u8]) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = *input.split_off_first()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}

impl Wire for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn take(input: &mut &[u8]) -> Option<bool> {
        Some(*input.split_off_first()? != 0)
    }
}

fn put_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    (bytes.len() as u64).put(out);
    out.extend_from_slice(bytes);
}

impl Wire for Vec<u8> {
    fn put(&self, out: &mut Vec<u8>) {
        put_bytes(self, out);
    }

    fn take(input: &mut &[u8]) -> Option<Vec<u8>> {
        let length = usize::try_from(u64::take(input)?).ok()?;
        Some(input.split_off(..length)?.to_vec())
    }
}

impl Wire for String {
    fn put(&self, out: &mut Vec<u8>) {
        put_bytes(self.as_bytes(), out);
    }

    fn take(input: &mut &[u8]) -> Option<String> {
        String::from_utf8(Wire::take(input)?).ok()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u64).put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn take(input: &mut &[u8]) -> Option<Vec<T>> {
        (0..u64::take(input)?).map(|_| T::take(input)).collect()
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn take(input: &mut &[u8]) -> Option<Option<T>> {
        if bool::take(input)? { T::take(input).map(Some) } else { Some(None) }
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(input: &mut &[u8]) -> Option<(A, B)> {
        Some((A::take(input)?, B::take(input)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Request;

    #[test]
    fn values_come_back_and_damage_is_an_error() {
        type Sample = Vec<(Option<String>, (u64, Vec<u8>))>;
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let entry = |_| {
                let text = random.bool().then(|| (0..random.usize(..9)).map(|_| random.char(..)).collect());
                (text, (random.u64(..) >> random.u32(..64), vec![random.u8(..); random.usize(..200)]))
            };
            let sample: Sample = (0..seed % 6).map(entry).collect();
            let bytes = sample.encode();
            assert_eq!(Sample::decode(&bytes).unwrap(), sample);
            assert!(Sample::decode(&bytes[..random.usize(..bytes.len())]).is_err());
        }
    }

    #[test]
    fn a_huge_count_is_an_error_and_not_an_allocation() {
        assert!(Vec::<u64>::decode(&u64::MAX.encode()).is_err());
        assert!(String::decode(&u64::MAX.encode()).is_err());
        assert!(Request::decode(&[0xff; 64]).is_err());
    }
}
