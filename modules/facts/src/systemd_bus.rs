//! Just enough D-Bus to ask systemd a question, over the same socket that `systemctl` would use.
//!
//! Arguments and answers are only ever text. On anything unexpected the answer is
//! `None`, and the caller asks `systemctl` instead.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

const PRIVATE_SOCKET: &str = "/run/systemd/private";
const SYSTEM_SOCKET: &str = "/run/dbus/system_bus_socket";
const SYSTEMD: &str = "org.freedesktop.systemd1";
const MANAGER_INTERFACE: &str = "org.freedesktop.systemd1.Manager";
const MANAGER: &str = "/org/freedesktop/systemd1";
const PATIENCE: Duration = Duration::from_secs(2);
const LARGEST_MESSAGE: usize = 1 << 20;
const METHOD_RETURN: u8 = 2;
const SIGNAL: u8 = 4;

/// The object's path, the interface, the method's name, and who serves it.
type Method<'a> = [&'a str; 4];

pub struct Bus {
    stream: BufReader<UnixStream>,
    serial: u32,
}

impl Bus {
    pub fn connect() -> Option<Self> {
        let uid = nix::unistd::geteuid();
        let mut stream = UnixStream::connect(if uid.is_root() { PRIVATE_SOCKET } else { SYSTEM_SOCKET }).ok()?;
        stream.set_read_timeout(Some(PATIENCE)).ok()?;
        let identity: String = uid.to_string().bytes().map(|digit| format!("{digit:02x}")).collect();
        stream.write_all(format!("\0AUTH EXTERNAL {identity}\r\nBEGIN\r\n").as_bytes()).ok()?;
        let mut bus = Self { stream: BufReader::new(stream), serial: 0 };
        let mut answer = String::new();
        bus.stream.read_line(&mut answer).ok().filter(|_| answer.starts_with("OK "))?;
        if !uid.is_root() {
            bus.call(["/org/freedesktop/DBus", "org.freedesktop.DBus", "Hello", "org.freedesktop.DBus"], &[])?;
        }
        Some(bus)
    }

    /// A text property of systemd itself.
    pub fn manager_property(&mut self, name: &str) -> Option<String> {
        self.property(MANAGER, MANAGER_INTERFACE, name)
    }

    /// A text property of the unit with this full name.
    pub fn unit_property(&mut self, unit: &str, name: &str) -> Option<String> {
        self.property(&unit_path(unit), "org.freedesktop.systemd1.Unit", name)
    }

    /// What `systemctl is-enabled` prints. Unlike the unit's property of that name, it is never stale.
    pub fn unit_file_state(&mut self, unit: &str) -> Option<String> {
        text(&self.call([MANAGER, MANAGER_INTERFACE, "GetUnitFileState", SYSTEMD], &[unit])?)
    }

    fn property(&mut self, path: &str, interface: &str, name: &str) -> Option<String> {
        let variant = self.call([path, "org.freedesktop.DBus.Properties", "Get", SYSTEMD], &[interface, name])?;
        text(variant.strip_prefix(b"\x01s\0\0")?)
    }

    fn call(&mut self, method: Method, arguments: &[&str]) -> Option<Vec<u8>> {
        self.serial += 1;
        self.stream.get_mut().write_all(&method_call(self.serial, method, arguments)).ok()?;
        loop {
            let mut head = [0; 16];
            self.stream.read_exact(&mut head).ok()?;
            let (fields, body) = (number(&head[12..])?.next_multiple_of(8), number(&head[4..])?);
            if head[0] != b'l' || fields + body > LARGEST_MESSAGE {
                return None;
            }
            let mut rest = vec![0; fields + body];
            self.stream.read_exact(&mut rest).ok()?;
            // systemd sends its signals to every private connection, asked for or not.
            if head[1] != SIGNAL {
                return (head[1] == METHOD_RETURN).then(|| rest.split_off(fields));
            }
        }
    }
}

fn number(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
}

fn text(bytes: &[u8]) -> Option<String> {
    String::from_utf8(bytes.get(4..4 + number(bytes)?)?.to_vec()).ok()
}

/// A unit's object path, where all but letters and later digits are written as `_xx`.
fn unit_path(unit: &str) -> String {
    let escape = |(at, byte): (usize, u8)| match byte.is_ascii_alphabetic() || (at > 0 && byte.is_ascii_digit()) {
        true => char::from(byte).to_string(),
        false => format!("_{byte:02x}"),
    };
    format!("{MANAGER}/unit/{}", unit.bytes().enumerate().map(escape).collect::<String>())
}

fn method_call(serial: u32, method: Method, arguments: &[&str]) -> Vec<u8> {
    fn align(bytes: &mut Vec<u8>, boundary: usize) {
        bytes.resize(bytes.len().next_multiple_of(boundary), 0);
    }
    fn put_text(bytes: &mut Vec<u8>, text: &str) {
        align(bytes, 4);
        bytes.extend((text.len() as u32).to_le_bytes());
        bytes.extend(text.bytes().chain([0]));
    }
    let mut body = Vec::new();
    arguments.iter().for_each(|argument| put_text(&mut body, argument));
    let mut fields = Vec::new();
    for ((code, kind), value) in [(1, b'o'), (2, b's'), (3, b's'), (6, b's')].into_iter().zip(method) {
        fields.extend([code, 1, kind, 0]);
        put_text(&mut fields, value);
        align(&mut fields, 8);
    }
    // The last field is the body's signature.
    fields.extend([8, 1, b'g', 0, arguments.len() as u8]);
    fields.extend(arguments.iter().map(|_| b's').chain([0]));

    // Little-endian, a method call, no flags, version 1.
    let mut message = vec![b'l', 1, 0, 1];
    message.extend([body.len() as u32, serial, fields.len() as u32].into_iter().flat_map(u32::to_le_bytes));
    message.extend(fields);
    align(&mut message, 8);
    message.extend(body);
    message
}

#[cfg(test)]
mod tests {
    #[test]
    fn unit_names_are_escaped_as_systemd_does() {
        assert_eq!(super::unit_path("3d-a1@b.service"), "/org/freedesktop/systemd1/unit/_33d_2da1_40b_2eservice");
    }
}
