//! Places in source code, and whether they are the user's own.

use crate::text::Pattern;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

const FORMS: [&str; 6] = [
    r#"^File "(?<file>[^"]+)", line (?<line>\d+)(?:, in (?<function>\S+))?"#,
    r"^(?<file>Cell In ?\[\d+\]), line (?<line>\d+)",
    r"^at (?:async )?(?<function>[^\s(]+) ?\((?<file>[^()]+?):(?<line>\d+)(?::\d+)?\)",
    r"^at (?<function>[^\s(]+)\(.*\) in (?<file>.+):line (?<line>\d+)",
    r"^#\d+ +0x\w+ in (?<function>[^\s(]+).* (?<file>\S+?):(?<line>\d+)(?::\d+)?$",
    // A folder's name may stand in brackets, as in `app/(shop)/page.tsx`.
    r#"(?:^|\s)(?<file>(?:[A-Z]:|file:)?(?:[^\s:("']|[/\\]\([\w.-]+\))+\.[a-zA-Z]{1,5})(?::\[?|\()(?<line>\d+)(?:[:,)]| \+0x|$)"#,
];

/// Parts of a path that mark a runtime or an installed package.
const LIBRARY_PATHS: [&str; 20] = [
    "site-packages",
    "dist-packages",
    "/lib/python",
    "\\lib\\",
    "\\Lib\\",
    "<frozen",
    "<string>",
    "node_modules",
    "node:",
    "internal/",
    "/go/src/runtime",
    "/go/src/testing",
    "/pkg/mod/",
    "/rustc/",
    ".cargo/registry",
    "/gems/",
    "/usr/lib",
    "/usr/include",
    "/vendor/",
    ".pyx",
];
/// Namespaces of runtimes and frameworks whose frames show no path.
const LIBRARY_NAMESPACES: [&str; 22] = [
    "java.",
    "javax.",
    "jakarta.",
    "jdk.",
    "sun.",
    "com.sun.",
    "scala.",
    "kotlin",
    "org.apache.",
    "org.springframework.",
    "org.junit.",
    "org.gradle.",
    "org.hibernate.",
    "org.eclipse.",
    "org.postgresql.",
    "com.mysql.",
    "com.zaxxer.",
    "com.fasterxml.",
    "io.netty.",
    "py4j.",
    "System.",
    "Microsoft.",
];

/// How a message of each form begins, so that a log compiles only the forms of its own languages.
const BEGINNINGS: [&str; 6] = ["File ", "Cell In", "at ", "at ", "#", ""];

static PATTERNS: LazyLock<[Pattern; 6]> = LazyLock::new(|| FORMS.map(Pattern::new));

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub file: String,
    pub line: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
}

impl Frame {
    /// The place that a frame or a compiler's diagnostic names, when it is in the user's code.
    pub fn users_own(message: &str) -> Option<Self> {
        if LIBRARY_PATHS.iter().any(|part| message.contains(part)) {
            return None;
        }
        let mut possible = PATTERNS.iter().zip(BEGINNINGS).filter(|(_, beginning)| message.starts_with(beginning));
        let captures = possible.find_map(|(pattern, _)| pattern.regex()?.captures(message.as_bytes()))?;
        let text = |name| captures.name(name).map(|found| String::from_utf8_lossy(found.as_bytes()).into_owned());
        let frame = Self { file: text("file")?, line: text("line")?.parse().ok()?, function: text("function") };
        let in_namespace =
            |function: &String| LIBRARY_NAMESPACES.iter().any(|namespace| function.starts_with(namespace));
        let launcher = frame.file.contains("/bin/") && !frame.file.rsplit('/').next()?.contains('.');
        // As grep prints the lines that it finds.
        let is_log = [".log", ".out", ".err"].iter().any(|ending| frame.file.ends_with(ending));
        (!launcher && !is_log && !frame.function.as_ref().is_some_and(in_namespace)).then_some(frame)
    }
}
