//! The facts that a rule's expressions see.

use super::{Kb, Rule};
use crate::expr::{Command, Expr, Quoting, Scope, Template, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;

pub type Captured = BTreeMap<String, Value>;

/// What the rest of the incident tells a rule. Scanning has none yet.
pub trait Incident {
    fn shared_fact(&self, name: &str) -> Option<Value>;
    fn seen(&self, rule: &str) -> bool;
}

pub struct Facts<'a> {
    kb: &'a Kb,
    rule: &'a Rule,
    captured: &'a Captured,
    incident: Option<&'a dyn Incident>,
    derived: RefCell<BTreeMap<String, Option<Value>>>,
}

impl<'a> Facts<'a> {
    pub fn new(kb: &'a Kb, rule: &'a Rule, captured: &'a Captured, incident: Option<&'a dyn Incident>) -> Self {
        Self { kb, rule, captured, incident, derived: RefCell::default() }
    }

    /// An empty condition holds.
    pub fn allow(&self, condition: &str) -> bool {
        condition.is_empty() || Expr::parse(condition).is_ok_and(|expr| expr.holds(self))
    }

    pub fn eval(&self, expression: &str) -> Option<Value> {
        Expr::parse(expression).ok()?.eval(self)
    }

    pub fn render(&self, template: &str, quoting: Quoting) -> Option<String> {
        Template::parse(template).ok()?.render(self, quoting)
    }

    pub fn render_command(&self, template: &str) -> Option<Command> {
        Template::parse(template).ok()?.render_command(self)
    }

    /// With `<name>` for each unknown value.
    pub fn render_loosely(&self, template: &str) -> String {
        Template::parse(template).map_or_else(|_| template.into(), |template| template.render_loosely(self))
    }

    /// A captured or derived value of the rule itself.
    pub fn own(&self, name: &str) -> Option<Value> {
        self.captured.get(name).cloned().or_else(|| self.derive(name))
    }

    fn derive(&self, name: &str) -> Option<Value> {
        let expression = self.rule.spec.derive.get(name)?;
        if let Some(known) = self.derived.borrow().get(name) {
            return known.clone();
        }
        // Unknown while it is being computed, which ends any cycle.
        self.derived.borrow_mut().insert(name.into(), None);
        let value = self.eval(expression);
        self.derived.borrow_mut().insert(name.into(), value.clone());
        value
    }
}

impl Scope for Facts<'_> {
    fn fact(&self, name: &str) -> Option<Value> {
        self.own(name).or_else(|| self.incident?.shared_fact(name))
    }

    fn seen(&self, rule: &str) -> Option<bool> {
        Some(self.incident?.seen(rule))
    }

    fn lookup(&self, table: &str, key: &str, column: Option<&str>) -> Option<String> {
        self.kb.lookup(table, key, column).cloned()
    }
}
