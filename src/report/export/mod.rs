//! Translates a formula into a function to paste into a contest solution.

mod bounds;
mod function;
mod helpers;
mod language;
mod lists;
mod translate;

use std::sync::Arc;

pub use language::Language;

use crate::diagnostic::{Error, Result, join};
use crate::pattern::{Pattern, Program};
use crate::syntax::ast::{Arith, Binding, Expr, ExprKind, Form, Name, Operator};

use bounds::Bounds;
use translate::Translator;

fn any_part(bindings: &[Arc<Binding>], test: &dyn Fn(&Expr) -> bool) -> bool {
    let mut waiting = Vec::from_iter(bindings.iter().map(|binding| &binding.body));
    while let Some(part) = waiting.pop_if(|part| !test(part)) {
        part.kind.each_child(&mut |child| waiting.push(child));
    }
    !waiting.is_empty()
}

/// Whether it is a comprehension, or a function of a list that is written out.
fn is_loop(part: &Expr) -> bool {
    match &part.kind {
        ExprKind::Call(_, of) => matches!(of.first(), Some(Expr { kind: ExprKind::Group(..), .. })),
        other => matches!(other, ExprKind::Each(..)),
    }
}

/// The code for `pattern`. `remarks` open its comment.
pub fn export(pattern: &Pattern, language: Language, remarks: &[String]) -> Result<String> {
    let program = pattern.program();
    let (bindings, exact) = (program.bindings(), language == Language::Python);

    let has_sequences =
        program.forms.iter().any(|&form| form != Form::Number) || any_part(&bindings, &is_loop);
    let is_product = |part: &Expr| match &part.kind {
        ExprKind::Binary(Operator::Arith(Arith::Mul), a, _) => {
            !matches!(&a.kind, ExprKind::Number(_)) && !a.to_string().starts_with("rows(")
        }
        other => matches!(other, ExprKind::Binary(Operator::Arith(Arith::Pow), ..)),
    };
    let is_wide = |part: &Expr| matches!(&part.kind, ExprKind::Text(text) if !text.is_ascii());
    if !exact && has_sequences && any_part(&bindings, &is_wide) {
        return Err(
            Error::new("this formula has symbols that are not ASCII").help("write `export python`")
        );
    }
    let bounds = match has_sequences {
        _ if exact => Bounds::default(),
        // A sum of a million items of 10^9 has 50 bits.
        true => Bounds::of_bits(if any_part(&bindings, &is_product) { 127 } else { 63 }),
        false => Bounds::of(&bindings),
    };
    let int = match bounds.bits {
        ..64 => language.pick("long long", "int", "i64"),
        64..128 => language.pick("__int128", "int", "i128"),
        _ => {
            let error = Error::new("the numbers in this formula could overflow even 128 bits");
            return Err(error.help("write `export python`, whose integers have no limit"));
        }
    };
    let mut translator = Translator::new(language, int, pattern.kind, bounds.signed);
    translator.has_sequences = has_sequences;
    let parameters = bindings.last().into_iter().flat_map(|g| g.parameters.iter().flatten());
    let sequences =
        [Program::SEQUENCE, "sort", "reverse", "vertices", "neighbours", "edges", "components"];
    let forms = sequences
        .map(|name| (name.into(), Form::List))
        .into_iter()
        .chain([(Program::GRAPH.into(), Form::Graph)]);
    translator.forms = forms
        .filter(|_| has_sequences)
        .chain(parameters.map(Name::to_string).zip(program.forms.clone()))
        .collect();
    let code = translator.program(&bindings);
    let needs = match int {
        _ if code.contains("__int128") => ". It needs 128-bit integers, so GCC or Clang on 64 bits",
        "i128" => ". It needs 128-bit integers",
        _ => "",
    };
    let fitting = match int {
        _ if !has_sequences => "arguments up to 10^18",
        "long long" | "i64" => "a million numbers up to 10^9",
        _ => "a million numbers up to 10^9, unless it multiplies three sums",
    };
    let range = (!exact).then(|| format!("Nothing overflows for {fitting}{needs}"));
    let remarks = remarks.iter().cloned().chain(Program::limits(&bindings)).chain(range);
    Ok(join(remarks.map(|remark| language.comment(&remark)), "") + &code)
}
