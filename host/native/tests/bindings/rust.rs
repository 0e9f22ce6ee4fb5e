//! Generates the SDK's `api.rs` from the table of operations.

use crossfeed_sdk::HandleKind;
use crossfeed_sim::ops::{Form, Operation, Type};

use crate::{doc, function_name, handle_kind, is_request, operations};

const PREFACE: &str = "\
//! The operations that a module can ask of the host.
// Generated from the table of operations. `UPDATE_DOCS=1 cargo test` writes it anew.
#![allow(non_snake_case, rustdoc::broken_intra_doc_links)]

use crate::host::{handle, perform, request};
use crate::{Result, Value};
";

/// Those that an operation or a parameter might be named.
const KEYWORDS: [&str; 12] =
    ["as", "box", "else", "final", "for", "in", "loop", "match", "mod", "move", "type", "use"];

pub fn api() -> String {
    let mut text = PREFACE.to_owned();
    for kind in HandleKind::ALL {
        text += &format!("\nhandle! {{\n    /// A handle of the kind `{}`.\n", kind.name());
        text += &format!("    {kind:?}\n}}\n\nimpl {kind:?} {{\n");
        text += &operations(kind).flat_map(functions).collect::<Vec<_>>().join("\n");
        text += "}\n";
    }
    text
}

/// Rust has no optional arguments, so a method that ends in some comes with and without them.
fn functions(op: &Operation) -> Vec<String> {
    let optional = op.params.iter().rev().take_while(|(_, of)| of.optional).count();
    let name = function_name(op);
    if op.form != Form::Method || optional == 0 {
        return vec![function(op, &name, op.params)];
    }
    let mut all = op.params.to_vec();
    if let (1, Some((_, last))) = (optional, all.last_mut()) {
        last.optional = false;
    }
    let required = &op.params[..op.params.len() - optional];
    vec![function(op, &name, required), function(op, &format!("{name}_with"), &all)]
}

fn function(op: &Operation, name: &str, params: &[(&str, Type)]) -> String {
    let (mut signature, mut arguments) = (String::new(), String::new());
    for &(param, of) in params {
        let param = identifier(param);
        let (rust, argument) = match type_name(of, "&str") {
            rust if of.list || rust.contains("Value") => {
                ("impl Into<Value>".into(), format!("{param}.into()"))
            }
            rust if rust == "&str" => (rust, param.clone()),
            rust => (rust, format!("Value::from({param})")),
        };
        signature += &format!(", {param}: {rust}");
        arguments += &format!(", {argument}");
    }
    let body = match (is_request(op), params.len()) {
        (true, 2) => "request(self, resource, amount, None)".into(),
        (true, _) => "request(self, resource, amount, Some(mode))".into(),
        _ => format!("perform!({:?}, Value::from(self){arguments})", op.full_name()),
    };
    let (name, returns) = (identifier(name), type_name(op.returns, "String"));
    format!(
        "    /// {}\n    #[inline] #[track_caller]\n    \
         pub fn {name}(self{signature}) -> Result<{returns}> {{ {body} }}\n",
        doc(op)
    )
}

fn type_name(of: Type, string: &str) -> String {
    let single = match (of.name, handle_kind(of)) {
        (_, Some(kind)) => format!("{kind:?}"),
        ("nil", _) => "()".into(),
        ("boolean", _) => "bool".into(),
        ("integer", _) => "i64".into(),
        ("number", _) => "f64".into(),
        ("string", _) => string.into(),
        _ if of.list => "Value".into(),
        _ => return "Value".into(),
    };
    let all = if of.list { format!("Vec<{single}>") } else { single };
    if of.optional { format!("Option<{all}>") } else { all }
}

fn identifier(name: &str) -> String {
    let name = name.trim_start_matches('_');
    format!("{}{name}", if KEYWORDS.contains(&name) { "r#" } else { "" })
}
