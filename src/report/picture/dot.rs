//! The DOT language of Graphviz.

use super::SIGNATURE;
use crate::report::harmless;

/// A DOT string. Graphviz reads entities in labels, so `&` is escaped as well.
pub fn quoted(text: &str) -> String {
    let text = harmless(text).replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", text.replace('&', "&amp;").replace('\n', "\\n"))
}

/// The opening lines of a graph.
pub fn head(name: &str, caption: &str) -> String {
    let label = quoted(caption);
    format!(
        "// {SIGNATURE}\ndigraph {name} {{\n  label={label}; labelloc=t; fontname=Helvetica; rankdir=LR;\n"
    )
}

/// The further attributes of a node.
pub fn look(is_lost: bool) -> &'static str {
    if is_lost { ", shape=box, style=filled, fillcolor=\"#b9dcf2\"" } else { "" }
}
