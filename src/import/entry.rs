//! An ErrorCanon entry, in its flat or its nested layout.

use crate::expr::Template;
use crate::rules::{Advice, DeadEnd, Detail, Role, RuleSpec, is_web_link};
use serde_json::{Map, Value};

const CREDIT: &str = "Imported from an ErrorCanon entry. The deadends.dev collection is licensed CC BY 4.0.";
/// Objects of the nested layout, whose fields the flat layout has at its top.
const SECTIONS: [&str; 4] = ["error", "verdict", "metadata", "transition_graph"];
/// Fields with a place of their own in a rule. Every other one becomes a detail.
const PLACED: [&str; 13] = [
    "id",
    "url",
    "signature",
    "signature_zh",
    "regex",
    "root_cause",
    "root_cause_zh",
    "summary",
    "dead_ends",
    "workarounds",
    "workarounds_zh",
    "official_doc_url",
    "schema_version",
];
/// Fields of a workaround or dead end with a place of their own; the rest are added to its text.
const PLACED_IN_ADVICE: [&str; 6] = ["action", "how", "why_fails", "success_rate", "fail_rate", "sources"];
const ESTIMATES: [&str; 3] = ["fix_success_rate", "confidence", "probability"];
/// The collection's domains that are about travel, health or law.
const OTHER_DOMAINS: [&str; 11] = [
    "banking",
    "culture",
    "disaster",
    "emergency",
    "food-safety",
    "legal",
    "medical",
    "mental-health",
    "pet-safety",
    "safety",
    "visa",
];

pub struct Entry(Map<String, Value>);

impl Entry {
    /// `None` for JSON that is no entry.
    pub fn new(value: Value) -> Option<Self> {
        let Value::Object(mut fields) = value else { return None };
        for section in SECTIONS {
            if let Some(Value::Object(inner)) = fields.remove(section) {
                fields.extend(inner);
            }
        }
        ((fields.contains_key("signature") || fields.contains_key("regex")) && fields.contains_key("id"))
            .then_some(Self(fields))
    }

    pub fn text(&self, key: &str) -> &str {
        self.0.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Value] {
        self.0.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub fn is_about_software(&self) -> bool {
        let country = self.0.get("environment").and_then(|environment| environment.pointer("/additional/country"));
        country.is_none() && !OTHER_DOMAINS.contains(&self.text("domain"))
    }

    pub fn rule_id(&self) -> String {
        imported_id(self.text("id"))
    }

    /// The rule without its patterns. Its links to other rules may name entries that get skipped.
    pub fn to_rule(&self) -> RuleSpec {
        let field = |item: &Value, key: &str| Template::escape(item[key].as_str().unwrap_or_default());
        let translations = self.list("workarounds_zh");
        let workarounds = self.list("workarounds").iter().enumerate().map(|(at, item)| Advice {
            action: field(item, "action") + &asides(item),
            action_zh: Template::escape(translations.get(at).and_then(Value::as_str).unwrap_or_default()),
            how: Some(field(item, "how")).filter(|how| *how != field(item, "action")).unwrap_or_default(),
            estimate: item["success_rate"].as_f64(),
            ..Advice::default()
        });
        let dead_ends = self.list("dead_ends").iter().map(|item| DeadEnd {
            action: field(item, "action"),
            why_fails: field(item, "why_fails") + &asides(item),
            estimate: item["fail_rate"].as_f64(),
            ..DeadEnd::default()
        });
        let related =
            ["frequently_confused_with", "leads_to", "preceded_by"].into_iter().flat_map(|key| self.list(key));
        let details = self.0.iter().filter(|(key, _)| !PLACED.contains(&key.as_str()));
        RuleSpec {
            id: self.rule_id(),
            title: self.text("signature").into(),
            title_zh: self.text("signature_zh").into(),
            role: Role::Suspect,
            imported: true,
            explanation: Template::escape(&[self.text("root_cause"), self.text("summary")].concat()),
            explanation_zh: Template::escape(self.text("root_cause_zh")),
            workarounds: workarounds.collect(),
            dead_ends: dead_ends.collect(),
            confused_with: related
                .filter_map(|other| other.as_str().or(other["error_id"].as_str()))
                .map(imported_id)
                .collect(),
            sources: self.links(),
            credit: CREDIT.into(),
            details: details
                .filter_map(|(key, value)| Some(Detail { label: label(key), text: prose(value)? }))
                .collect(),
            ..RuleSpec::default()
        }
    }

    fn links(&self) -> Vec<String> {
        let advice = self.list("workarounds").iter().chain(self.list("dead_ends"));
        let cited = advice.filter_map(|item| item["sources"].as_array()).flatten().filter_map(Value::as_str);
        let mut links: Vec<String> = Vec::new();
        for link in
            [self.text("url"), self.text("official_doc_url")].into_iter().chain(cited).filter(|link| is_web_link(link))
        {
            if !links.iter().any(|known| known == link) {
                links.push(link.into());
            }
        }
        links
    }
}

/// A folder of their own keeps imported rules from replacing built-in ones.
fn imported_id(id: &str) -> String {
    let parts: Vec<_> = id.split('/').filter(|part| !part.is_empty()).collect();
    format!("errorcanon/{}", crate::rules::slug(&parts.join("/")))
}

fn label(key: &str) -> String {
    key.replace('_', " ") + if ESTIMATES.contains(&key) { " (the source's estimate)" } else { "" }
}

/// Conditions, trade-offs and the like, in brackets.
fn asides(item: &Value) -> String {
    let fields = item.as_object().into_iter().flatten().filter(|(key, _)| !PLACED_IN_ADVICE.contains(&key.as_str()));
    Template::escape(
        &fields.filter_map(|(key, value)| Some(format!(" ({}: {})", label(key), prose(value)?))).collect::<String>(),
    )
}

/// Any JSON as a line of text; `None` when it is empty.
fn prose(value: &Value) -> Option<String> {
    let text = match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().filter_map(prose).collect::<Vec<_>>().join("; "),
        Value::Object(fields) => fields
            .iter()
            .filter_map(|(key, value)| Some(format!("{} {}", label(key), prose(value)?)))
            .collect::<Vec<_>>()
            .join(", "),
        other => other.to_string(),
    };
    (!text.is_empty()).then_some(text)
}
