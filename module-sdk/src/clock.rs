//! The host's wall clock, with time zones and formats as the C library (and so Python) knows them.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::time::{SystemTime, UNIX_EPOCH};

use nix::libc;

/// A moment, broken down in one time zone.
#[derive(Clone, Copy)]
pub struct Time {
    fields: libc::tm,
    /// Seconds since 1970.
    pub epoch: i64,
    micros: u32,
}

impl Time {
    /// Now, in the host's zone.
    pub fn now() -> Self {
        let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Self { micros: elapsed.subsec_micros(), ..Self::local(elapsed.as_secs() as i64) }
    }

    /// A moment in the host's zone.
    pub fn local(epoch: i64) -> Self {
        unsafe extern "C" {
            safe fn tzset();
        }
        // The zone may have been changed since this process, or its parent, last looked.
        tzset();
        Self::split(epoch, libc::localtime_r)
    }

    /// A moment in UTC.
    pub fn utc(epoch: i64) -> Self {
        Self::split(epoch, libc::gmtime_r)
    }

    /// `strptime` in the host's zone. As in Python, fields that the pattern lacks are those of the start of 1900.
    pub fn parse(text: &str, pattern: &str) -> Option<Self> {
        let (text, pattern) = (CString::new(text).ok()?, CString::new(pattern).ok()?);
        // SAFETY: all zeroes is a valid `tm`; both strings end in a zero byte; `rest`, unless null, points into `text`.
        let epoch = unsafe {
            let mut fields = libc::tm { tm_mday: 1, tm_isdst: -1, ..std::mem::zeroed() };
            let rest = libc::strptime(text.as_ptr(), pattern.as_ptr(), &mut fields);
            (!rest.is_null() && *rest == 0).then(|| libc::mktime(&mut fields))
        };
        epoch.map(Self::local)
    }

    /// Seconds since 1970, with their fraction.
    pub fn seconds(&self) -> f64 {
        self.epoch as f64 + f64::from(self.micros) / 1e6
    }

    /// The same moment in UTC.
    pub fn to_utc(self) -> Self {
        Self { micros: self.micros, ..Self::utc(self.epoch) }
    }

    fn split(epoch: i64, convert: unsafe extern "C" fn(*const i64, *mut libc::tm) -> *mut libc::tm) -> Self {
        // SAFETY: all zeroes is a valid `tm`, and both pointers are to live values of the right types.
        let fields = unsafe {
            let mut fields = std::mem::zeroed();
            convert(&epoch, &mut fields);
            fields
        };
        Self { fields, epoch, micros: 0 }
    }

    /// Whether daylight saving time is in force.
    pub fn is_dst(&self) -> bool {
        self.fields.tm_isdst > 0
    }

    /// `strftime`, with Python's `%f` for microseconds.
    pub fn format(&self, pattern: &str) -> String {
        let pattern = CString::new(pattern.replace("%f", &format!("{:06}", self.micros))).unwrap_or_default();
        let mut text = vec![0u8; 64 + 16 * pattern.count_bytes()];
        // SAFETY: the buffer is as long as stated, and the pattern ends in a zero byte.
        let length = unsafe { libc::strftime(text.as_mut_ptr().cast(), text.len(), pattern.as_ptr(), &self.fields) };
        String::from_utf8_lossy(&text[..length]).into_owned()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn formats_as_python_does() {
        assert_eq!(super::Time::utc(1_900_000_000).format("%F %T.%f %A"), "2030-03-17 17:46:40.000000 Sunday");
    }
}
