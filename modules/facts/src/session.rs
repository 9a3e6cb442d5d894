//! Who is asking, and when.

use ferrible_sdk::accounts::User;
use ferrible_sdk::clock::Time;
use ferrible_sdk::prelude::*;
use ferrible_sdk::pycompat::text;
use nix::unistd::{getegid, geteuid, getgid, getuid};

const TIME_FORMATS: [(&str, &str); 14] = [
    ("year", "%Y"),
    ("month", "%m"),
    ("weekday", "%A"),
    ("weekday_number", "%w"),
    ("weeknumber", "%W"),
    ("day", "%d"),
    ("hour", "%H"),
    ("minute", "%M"),
    ("second", "%S"),
    ("date", "%Y-%m-%d"),
    ("time", "%H:%M:%S"),
    ("iso8601_basic", "%Y%m%dT%H%M%S%f"),
    ("iso8601_basic_short", "%Y%m%dT%H%M%S"),
    ("tz_offset", "%z"),
];
const HALF_A_YEAR: i64 = 182 * 86400;

pub fn date_time() -> Value {
    let now = Time::now();
    let mut values: Value = TIME_FORMATS.into_iter().map(|(name, format)| (name, now.format(format))).collect();
    values["epoch"] = json!(now.epoch.to_string());
    values["epoch_int"] = json!(now.epoch.to_string());
    values["iso8601"] = json!(now.to_utc().format("%Y-%m-%dT%H:%M:%SZ"));
    values["iso8601_micro"] = json!(now.to_utc().format("%Y-%m-%dT%H:%M:%S.%fZ"));
    values["tz"] = json!(now.format("%Z"));
    let summer = [HALF_A_YEAR / 2, HALF_A_YEAR, HALF_A_YEAR * 3 / 2].map(|later| Time::local(now.epoch + later));
    values["tz_dst"] = json!(summer.into_iter().find(Time::is_dst).unwrap_or(now).format("%Z"));
    json!({"date_time": values})
}

pub fn environment() -> Value {
    let variables = std::env::vars_os()
        .map(|(name, value)| (text::from_os(&name).into_owned(), text::from_os(&value).into_owned()));
    json!({"env": variables.collect::<Value>()})
}

pub fn user() -> Value {
    let login = ["LOGNAME", "USER", "LNAME", "USERNAME"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|name| !name.is_empty()));
    let account = login.as_deref().and_then(User::by_name).or_else(|| User::by_id(getuid().as_raw()));
    let mut facts = json!({
        "user_id": login.or_else(|| account.as_ref().map(|account| account.name.clone())),
        "real_user_id": getuid().as_raw(),
        "effective_user_id": geteuid().as_raw(),
        "real_group_id": getgid().as_raw(),
        "effective_group_id": getegid().as_raw(),
    });
    if let Some(account) = account {
        facts["user_uid"] = json!(account.uid);
        facts["user_gid"] = json!(account.gid);
        facts["user_gecos"] = json!(account.gecos);
        facts["user_dir"] = json!(account.home);
        facts["user_shell"] = json!(account.shell);
    }
    facts
}
