//! Translates a formula into a function to paste into a contest solution.

mod bounds;
mod function;
mod helpers;
mod language;
mod lists;
mod translate;

pub use language::Language;

use crate::diagnostic::{Error, Result, join};
use crate::pattern::{Pattern, Program};

use bounds::Bounds;
use translate::Translator;

/// The code for `pattern`. `remarks` open its comment.
pub fn export(pattern: &Pattern, language: Language, remarks: &[String]) -> Result<String> {
    let program = pattern.program();
    let (bindings, exact) = (program.bindings(), language == Language::Python);

    let bounds = if exact {
        Bounds::default()
    } else if program.on_list {
        Bounds::widest()
    } else {
        Bounds::of(&bindings)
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
    translator.on_list = program.on_list;
    let code = translator.program(&bindings);
    let needs = match int {
        _ if code.contains("__int128") => ". It needs 128-bit integers, so GCC or Clang on 64 bits",
        "i128" => ". It needs 128-bit integers",
        _ => "",
    };
    let fitting = if program.on_list {
        "a million items up to 10^9, unless it multiplies three sums"
    } else {
        "arguments up to 10^18"
    };
    let range = (!exact).then(|| format!("Nothing overflows for {fitting}{needs}"));
    let remarks = remarks.iter().cloned().chain(Program::limits(&bindings)).chain(range);
    Ok(join(remarks.map(|remark| language.comment(&remark)), "") + &code)
}
