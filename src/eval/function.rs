//! Functions made with `let`.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::context::LONG;
use super::model::{Arguments, Remembered, Slots};
use super::{Cx, Frame, Function, MAX_RECURSION, Op, Resolver, Scope, Value};
use crate::diagnostic::{Error, Result};

use crate::syntax::Mentions;
use crate::syntax::ast::{Binding, Name};

/// The results that one function remembers before it starts afresh.
const MAX_REMEMBERED: usize = 4_000_000;

impl Arguments {
    fn new(slots: Slots, cx: &Cx) -> Self {
        let state = FixedState::default();
        let mut hasher = state.build_hasher();
        for slot in &slots {
            match slot {
                Value::List(items) if items.len() > LONG => {
                    hasher.write_u64(cx.list_hashes.about(items, || state.hash_one(items)))
                }
                Value::Text(text) if text.len() > LONG => {
                    hasher.write_u64(cx.text_hashes.about(text, || state.hash_one(text)))
                }
                short => short.hash(&mut hasher),
            }
        }
        Self { hash: hasher.finish(), slots }
    }
}

impl Hash for Arguments {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

impl Function {
    pub fn define(syntax: &Arc<Binding>, scope: &Scope, cx: &Cx) -> Result<Self> {
        Self::resolve(syntax, scope, false, cx)
    }

    /// The function as a rule calls it.
    pub(super) fn for_rules(self: &Rc<Self>, cx: &Cx) -> Result<Rc<Self>> {
        let Some(other) = &self.in_rules else { return Ok(self.clone()) };
        other
            .get_or_try_init(|| Self::resolve(&self.syntax, &self.scope, true, cx).map(Rc::new))
            .cloned()
    }

    fn resolve(syntax: &Arc<Binding>, scope: &Scope, in_rules: bool, cx: &Cx) -> Result<Self> {
        let parameters: &[Name] = syntax.parameters.as_deref().unwrap_or_default();
        let mentions = Mentions::in_expr(&syntax.body, parameters).into_iter();
        let scope: Scope = scope.capture(mentions.filter(|name| name.text != syntax.name.text));
        let mut resolver = Resolver::for_function(syntax, &scope, in_rules, cx);
        let (body, basis) = cx.apart(|| resolver.node(&syntax.body))?;
        let in_rules = (resolver.rounds && !in_rules).then(Default::default);
        let recursive: bool = body.any(&|op| matches!(op, Op::Recur(_)));
        Ok(Self {
            serial: super::scope::next_serial(),
            in_rules,
            syntax: syntax.clone(),
            scope,
            arity: parameters.len(),
            recursive,
            remembers: recursive,
            gives_parts: body.gives_parts(),
            asks: body.asks(),
            typing: body.typing(),
            largest_constant: body.largest_constant(),
            body,
            basis,
            remembered: RefCell::default(),
        })
    }

    pub fn call(&self, arguments: Slots, cx: &Cx) -> Result<Value> {
        cx.budget.spend(40)?;
        if !self.remembers {
            return self.run(arguments, cx);
        }
        let arguments = Arguments::new(arguments, cx);
        match self.remembered.borrow().get(&arguments) {
            Some((value, None)) => return Ok(value.clone()),
            Some((value, Some(basis))) if cx.accepts(basis) => {
                cx.rest_on(basis);
                return Ok(value.clone());
            }
            _ => {}
        }
        cx.budget.spend(150)?;
        let (value, basis): Remembered = if self.asks {
            let (value, basis) = cx.apart(|| self.run(arguments.slots.clone(), cx))?;
            cx.rest_on(&basis);
            (value, Some(basis.into()))
        } else {
            (self.run(arguments.slots.clone(), cx)?, None)
        };
        let mut remembered = self.remembered.borrow_mut();
        if remembered.len() >= MAX_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(arguments, (value.clone(), basis));
        Ok(value)
    }

    /// The same without the results of earlier calls, so that every decision in it is made again.
    pub(super) fn call_afresh(&self, arguments: Slots, cx: &Cx) -> Result<Value> {
        let earlier = self.remembered.take();
        let result = self.call(arguments, cx);
        self.remembered.replace(earlier);
        result
    }

    fn run(&self, slots: Slots, cx: &Cx) -> Result<Value> {
        cx.descend(|| self.body.value(&mut Frame { slots, function: Some(self) }, cx)).map_err(
            |error| {
                // Only the innermost call finds the message bare.
                error.amend(|d| {
                    if d.span.is_none() {
                        d.message = format!("`{}` {}", self.syntax.name, d.message);
                    }
                })
            },
        )
    }
}

impl Cx<'_> {
    /// Runs `job` with room for few calls within each other, as a browser's stack has. A part of an
    /// expression that needs more is not worked out in advance.
    pub fn shallowly<T>(&self, job: impl FnOnce() -> T) -> T {
        let depth = self.calls.replace(MAX_RECURSION - 30);
        let result = job();
        self.calls.set(depth);
        result
    }

    /// Runs the body of a function one level deeper, on a stack that grows as needed.
    fn descend(&self, body: impl FnOnce() -> Result<Value>) -> Result<Value> {
        let depth: usize = self.calls.get();
        if depth >= MAX_RECURSION {
            return Err(Error::new(format!("recurses too deep: the limit is {MAX_RECURSION} calls"))
                .help("check that it reaches a base case; for a long chain, ask for smaller arguments first"));
        }
        // One body, nested as deep as the parser allows, fits in the margin.
        const MARGIN: usize = 4 << 20;
        const SEGMENT: usize = 32 << 20;
        let grows: bool = stacker::remaining_stack().is_none_or(|left| left < MARGIN);
        let stack: usize = self.stack.get();
        if grows {
            if stack >= 1 << 30 || !self.budget.fits(stack) {
                return Err(Error::new("recurses too deep: its calls pass the limit on memory")
                    .help("check that it reaches a base case"));
            }
            self.stack.set(stack + SEGMENT);
        }
        self.calls.set(depth + 1);
        let result: Result<Value> = stacker::maybe_grow(MARGIN, SEGMENT, body);
        self.calls.set(depth);
        self.stack.set(stack);
        result
    }
}
