//! Unpacks a JSON or logfmt record into its text and its metadata.

use serde_json::Value;

/// Keys that hold the message, then those that hold an error; matched without regard to case.
const MESSAGE_KEYS: [&str; 8] = ["msg", "message", "log", "textpayload", "event", "body", "@message", "text"];
const ERROR_KEYS: [&str; 8] = ["err", "error", "exception", "exc_info", "reason", "cause", "error.message", "errmsg"];
/// Keys under which a task's result holds what a command printed.
const OUTPUT_KEYS: [&str; 6] = ["stdout", "module_stdout", "stderr", "module_stderr", "msg", "reason"];

#[derive(Default)]
pub struct Record {
    /// The one-line fields joined by tabs, then the fields of several lines.
    pub text: String,
    pub time: Option<String>,
    pub level: Option<String>,
    pub host: Option<String>,
    pub rank: Option<u32>,
}

impl Record {
    pub fn parse(message: &str) -> Option<Self> {
        let mut fields = Vec::new();
        if message.starts_with('{') && message.ends_with('}') {
            flatten("", serde_json::from_str(message).ok()?, &mut fields);
        } else {
            fields = logfmt(message)?;
        }
        let find =
            |keys: &[&str]| fields.iter().find(|(key, _)| keys.contains(&key.as_str())).map(|(_, value)| value.clone());
        let of_keys = |keys: &'static [&str]| fields.iter().filter(move |(key, _)| keys.contains(&key.as_str()));
        let values = of_keys(&MESSAGE_KEYS).chain(of_keys(&ERROR_KEYS)).map(|(_, value)| value.trim_end());
        let short: Vec<_> = values.filter(|value| !value.contains('\n')).collect();
        let long = fields.iter().map(|(_, value)| value.trim_end()).filter(|value| value.contains('\n'));
        let first = (!short.is_empty()).then(|| short.join("\t"));
        let parts: Vec<_> = first.as_deref().into_iter().chain(long).collect();
        (!parts.is_empty()).then(|| Self {
            text: parts.join("\n"),
            time: find(&["time", "ts", "timestamp", "@timestamp", "asctime", "t"]),
            level: find(&["level", "lvl", "severity", "levelname", "log.level"]),
            host: find(&["host", "hostname", "_hostname", "node"]),
            rank: find(&["rank", "global_rank"]).and_then(|rank| rank.parse().ok()),
        })
    }
}

/// What a command printed, out of a failed task's result such as `fatal: [web1]: FAILED! => {…}`, or out of one
/// member of a result that takes several lines.
pub fn carried_output(message: &str) -> Option<String> {
    let result: Value = if message.ends_with('}') {
        let (heading, result) = message.split_once(" => ")?;
        let has_passed = heading.starts_with("ok: ") || heading.starts_with("changed: ");
        serde_json::from_str(Some(result).filter(|_| !has_passed)?).ok()?
    } else if message.starts_with('"') && message.contains("\\n") {
        serde_json::from_str(&format!("{{{}}}", message.trim_end_matches(','))).ok()?
    } else {
        return None;
    };
    let output: Vec<_> = OUTPUT_KEYS.iter().filter_map(|key| result.get(key)?.as_str()).collect();
    (!output.is_empty()).then(|| output.join("\n"))
}

fn flatten(key: &str, value: Value, fields: &mut Vec<(String, String)>) {
    match value {
        Value::Object(object) => object.into_iter().for_each(|(key, value)| flatten(&key, value, fields)),
        Value::Array(items) => items.into_iter().for_each(|item| flatten(key, item, fields)),
        Value::String(text) => fields.push((key.to_ascii_lowercase(), text)),
        Value::Number(number) => fields.push((key.to_ascii_lowercase(), number.to_string())),
        Value::Null | Value::Bool(_) => {}
    }
}

/// The fields of a line that is `key=value` pairs from start to end.
fn logfmt(mut rest: &str) -> Option<Vec<(String, String)>> {
    let mut fields = Vec::new();
    while !rest.is_empty() {
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.-@".contains(byte)).count();
        let after = rest[length..].strip_prefix('=').filter(|_| length > 0)?;
        let (value, used) = if after.starts_with('"') {
            // Quoted values use JSON's escapes.
            let mut strings = serde_json::Deserializer::from_str(after).into_iter::<String>();
            (strings.next()?.ok()?, strings.byte_offset())
        } else {
            let bare = after.split(' ').next()?;
            (bare.to_string(), bare.len())
        };
        fields.push((rest[..length].to_ascii_lowercase(), value));
        rest = after[used..].trim_start();
    }
    (fields.len() >= 2).then_some(fields)
}
