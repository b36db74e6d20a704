//! The `quiz` command.

use itertools::Itertools;

use super::commands::Call;
use super::dialogue::{Dialogue, Next, Reply, yes_or_no};
use super::page::keeper::Keeper;
use super::page::recall::Recall;
use super::page::scene::{Answer, Scene};
use super::page::stored::{self, Memory};
use super::typed_moves::{expression, has_remainder};
use crate::budget::SECOND;
use crate::diagnostic::{Result, brief, unless_faulty};
use crate::eval::{Cx, Frame, Node, Op, Question, Resolver, Value};
use crate::forms::Form;
use crate::report::{Explanation, Ink, Json, Notice};
use crate::solver::Play;

const TRIES: usize = 2;

pub struct Quiz {
    question: String,
    answer: Value,
    /// The expression that gave the answer.
    node: Node,
    /// Unless it is left until a wrong reply needs it.
    reasoning: Option<Notice>,
    replies: Vec<String>,
}

pub fn quiz(call: &mut Call) -> Result<()> {
    let [question, expr] = call.exactly()?;
    let text = call.evaluate(question)?;
    let question = text.as_text().map_err(|error| error.at(&question.span))?.into();
    let node = Resolver::new(&call.session.scope, call.cx).node(expr)?;
    let answer = node.value(&mut Frame::default(), call.cx)?;
    let mut quiz = Quiz { question, answer, node, reasoning: None, replies: Vec::new() };
    // At a terminal, the wait for a reply uses up the command's time. On the page, each reply has its own.
    if !call.session.printer.is_viewed() {
        quiz.reasoning = Some(quiz.explain(call)?);
    }
    call.converse(quiz)
}

/// What `explain` says of the first position that the expression asks about.
fn reasoning(node: &Node, call: &Call) -> Result<Option<Notice>> {
    match &node.op {
        Op::Each(..)
        | Op::Ask(Question::Moves | Question::Remoteness | Question::MisereRemoteness, ..) => {
            Ok(None)
        }
        Op::Ask(question, game, position) => {
            let position = position.value(&mut Frame::default(), call.cx)?;
            call.reasoning(
                call.session.solver.sum(&position, game.as_ref(), call.cx)?,
                Play::of(*question),
            )
            .map(Some)
        }
        _ => node
            .children()
            .into_iter()
            .find_map(|child| reasoning(child, call).transpose())
            .transpose(),
    }
}

/// Whether an expression lists moves, or picks out those things that pass a test about a game.
fn lists_moves(node: &Node) -> bool {
    match &node.op {
        Op::Ask(Question::Moves, ..) => true,
        Op::Each(_, item, loops) if !item.asks() => {
            loops.sets.iter().any(lists_moves) || loops.filter.as_ref().is_some_and(Node::asks)
        }
        _ => false,
    }
}

impl Quiz {
    fn explain(&self, call: &Call) -> Result<Notice> {
        let Self { answer, node, .. } = self;
        // The answer stands without its reasoning.
        let found = call.cx.apart(|| call.cx.budget.within(SECOND, || reasoning(node, call)));
        let reasoning = unless_faulty(found)?.and_then(|(found, _)| found.flatten());
        let plainly = || {
            let mut notice = Notice::default();
            let source = node.span.text();
            if source.contains(|c: char| c.is_alphabetic() || "+*/%^".contains(c))
                && !matches!(answer, Value::Text(_))
            {
                notice.prose(format!("That is the value of {}.", brief(source)), Ink::Plain);
            }
            notice
        };
        Ok(reasoning.unwrap_or_else(plainly))
    }

    pub fn resume(memory: stored::Quiz, recall: &Recall, call: &Call) -> Result<Self> {
        let [_, expr] = call.exactly()?;
        let node = Resolver::new(&call.session.scope, call.cx).node(expr)?;
        let answer = recall.value(memory.answer)?;
        Ok(Self {
            question: memory.question,
            answer,
            node,
            reasoning: None,
            replies: memory.replies,
        })
    }

    /// A value in a form that is the same for all right answers.
    fn plain(&self, value: &Value, cx: &Cx) -> Value {
        let sorted = |value: &Value| match value.items(cx) {
            Ok(items) if matches!(value, Value::List(_) | Value::Set(_) | Value::MixedSet(_)) => {
                Value::list(items.iter().cloned().sorted())
            }
            _ => value.clone(),
        };
        // Moves may be given in any order.
        if lists_moves(&self.node) { sorted(value) } else { value.clone() }
    }

    /// Whether a reply is the answer; `None` if it is no answer of that kind at all.
    fn is_right(&self, reply: &str, cx: &Cx) -> Option<bool> {
        let read = |text: String| expression(&text, &[], &[], cx);
        let inside = reply.trim_matches(['[', ']', '{', '}', '(', ')']).split([',', ';', ' ']);
        let items = itertools::join(inside.filter(|item| !item.is_empty()), ", ");
        let typed = match &self.answer {
            Value::Truth(truth) => return Some(yes_or_no(reply)? == *truth),
            Value::Text(text) => {
                return Some(reply.trim_matches('"').to_lowercase() == text.trim().to_lowercase());
            }
            Value::Form(form) => return Some(Form::read(reply, cx.budget).ok()? == **form),
            Value::Infinite
                if ["∞", "inf", "infinite", "infinity"].contains(&&*reply.to_lowercase()) =>
            {
                return Some(true);
            }
            Value::Set(_) => vec![reply.into(), format!("{{{items}}}")],
            Value::List(_) => vec![reply.into(), format!("[{reply}]"), format!("[{items}]")],
            Value::Tuple(_) => vec![reply.into(), format!("({items})")],
            _ => vec![reply.into()],
        };
        let answer = self.plain(&self.answer, cx);
        let is_right = typed
            .into_iter()
            .filter_map(read)
            .map(|value| self.plain(&value, cx) == answer)
            .max()?;
        Some(is_right && !has_remainder(reply, cx))
    }

    fn shown_answer(&self) -> String {
        match &self.answer {
            Value::Truth(truth) => if *truth { "yes" } else { "no" }.into(),
            other => other.bare(),
        }
    }

    fn finish(&mut self, is_right: Option<bool>, call: &Call) -> Result<Next> {
        let mut notice = Notice::default();
        match is_right {
            Some(true) => notice.prose("Right!", Ink::Lost),
            Some(false) => {
                let lead = if self.replies.is_empty() { "The" } else { "No, the" };
                let reasoning = self.reasoning.take().map_or_else(|| self.explain(call), Ok)?;
                notice
                    .prose(format!("{lead} answer is {}.", self.shown_answer()), Ink::Marked)
                    .append(reasoning)
            }
            None => notice.prose(format!("Answer: {}", self.shown_answer()), Ink::Plain),
        };
        notice.field("question", &*self.question).field("answer", Json::from(&self.answer));
        notice.field("replies", self.replies.clone()).field("right", is_right);
        Ok(Next::Done(Box::new(Explanation(notice))))
    }
}

impl Dialogue for Quiz {
    fn step(&mut self, reply: Reply, talk: &mut Notice, call: &Call) -> Result<Next> {
        let (budget, has_tried) = (call.session.budget(), !self.replies.is_empty());
        match reply {
            Reply::Nothing => _ = talk.prose(&self.question, Ink::Strong),
            Reply::Silence | Reply::Pick(_) => {
                return self.finish(has_tried.then_some(false), call);
            }
            Reply::Line(line) if line.trim().is_empty() => return self.finish(Some(false), call),
            Reply::Line(line) => {
                match self.is_right(line.trim(), &Cx::new(&budget, call.cx.oracle)) {
                    None => {
                        let kind = match self.answer {
                            Value::Truth(_) => "yes or no",
                            Value::Form(_) => "a form, such as 1/2, * or {1|-1}",
                            Value::Int(_) | Value::Infinite => "a number",
                            _ => "numbers, with commas between them",
                        };
                        talk.prose(
                            format!("Type {kind}, or nothing to see the answer."),
                            Ink::Plain,
                        );
                    }
                    Some(is_right) => {
                        self.replies.push(line.trim().into());
                        if is_right || self.replies.len() == TRIES {
                            return self.finish(Some(is_right), call);
                        }
                        talk.prose("Not quite. Try once more.", Ink::Doubt);
                    }
                }
            }
        }
        Ok(Next::Ask("Your answer: ".into()))
    }

    fn scene(&mut self, is_asking: bool, _: &Call) -> Result<Scene> {
        let choices = [("Yes", "yes"), ("No", "no"), ("Show the answer", "")];
        let first = if matches!(self.answer, Value::Truth(_)) { 0 } else { 2 };
        let choices =
            choices[first..].iter().map(|&(label, line)| (label, Answer::Line(line.into())));
        Ok(Scene { choices: choices.filter(|_| is_asking).collect(), ..Scene::default() })
    }

    fn memory(&self, keeper: &mut Keeper) -> Memory {
        Memory::Quiz(stored::Quiz {
            question: self.question.clone(),
            answer: keeper.value(&self.answer),
            replies: self.replies.clone(),
        })
    }
}
