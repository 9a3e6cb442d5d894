//! The system log, which journald and every syslog daemon on Linux serve on one socket.

use std::os::unix::net::UnixDatagram;
use std::time::Duration;

const SOCKET: &str = "/dev/log";
const INFO: usize = 6;
const USER: usize = 1;
/// By their numbers.
const FACILITIES: &str = "KERN USER MAIL DAEMON AUTH SYSLOG LPR NEWS UUCP CRON AUTHPRIV FTP - - - - \
                          LOCAL0 LOCAL1 LOCAL2 LOCAL3 LOCAL4 LOCAL5 LOCAL6 LOCAL7";

/// As with syslog(3), a log that is missing or stuck is no error.
pub(crate) fn send(facility: Option<&str>, module: &str, message: &str) {
    let facility =
        facility.and_then(|name| FACILITIES.split(' ').position(|known| Some(known) == name.strip_prefix("LOG_")));
    let priority = facility.unwrap_or(USER) * 8 + INFO;
    // A line break would let the message pass for another entry.
    let entry = format!("<{priority}>ansible-{module}[{}]: {message}", std::process::id()).replace('\n', "\\n");
    let _ = UnixDatagram::unbound().and_then(|socket| {
        socket.set_write_timeout(Some(Duration::from_secs(1)))?;
        socket.send_to(entry.as_bytes(), SOCKET)
    });
}
