//! A law as a self-contained program, which reads a judge's input and prints the answers.

mod claim;
mod forms;
mod formula;
mod guess;
mod judge;
#[cfg(test)]
mod tests;
mod writer;

use itertools::Itertools;

pub(crate) use self::claim::Claimed;
pub(crate) use self::judge::Judge;
use self::judge::Signature;
pub use self::writer::Language;
pub(crate) use self::writer::Writer;
use super::conjecture::{DRAW, Layout, Op, Slot, Term, library};
use super::law::{Form, Law};
use super::rows::Classes;
use super::{Pattern, Status};
use crate::game::{Error, Int, Position, Quantity, Result};

/// The most lines of a statement that the first comment repeats.
const MOST_STATED: usize = 14;

impl Pattern {
    /// A readable, self-contained program in exact integers. It reads the question's
    /// [`input`](super::PatternQuestion::input), or else one position a line, and prints each value, or the word
    /// for its outcome. Its first comment says whether the law is proved.
    pub fn emit(&self, language: Language) -> Result<String> {
        let no_law = || {
            let remarks = self.notes.iter().filter(|_| self.status == Status::Proved);
            let error = Error::undefined("there is no law to write as a program");
            self.obstacle.iter().chain(remarks).fold(error, Error::note)
        };
        let judge = self.judge.as_ref().filter(|_| self.status != Status::Refuted).ok_or_else(no_law)?;
        let (mut code, mut prelude) = (Writer::new(language), None);
        let (law, mut uses_library) = (self.law(), true);
        let signature = if let Some(law) = &law {
            let signature = of_law(law, judge);
            let names = signature.names();
            code.function("value", &names, |code| code.form(&law.form, law.quantity, &names));
            uses_library = false;
            signature
        } else if let Some(guess) = &self.conjecture {
            code.guess(&guess.layout, &guess.law, guess.quantity)?
        } else if let Some((machine, layout)) = &self.machine {
            let signature = of_layout(layout, Quantity::Outcome, language)?;
            code.typed_function("value", &signature.variables, |code| {
                code.machine(machine, &signature.variables[0].0)
            });
            signature
        } else if let Some(claimed) = &self.claimed {
            uses_library = claimed.law.is_ok();
            prelude = (!uses_library).then_some(&claimed.prelude);
            code.claim(claimed, self.value)?
        } else {
            return Err(no_law());
        };
        if language != Language::Python && code.largest > Int::from(10).pow(36) {
            return Err(Error::input("the law's constants do not fit 128 bits")
                .help("`--emit python` has no such limit"));
        }
        if judge.reads_sum() && signature.variables[0].1.is_none() && signature.gives != Quantity::Grundy {
            return Err(Error::undefined("the input has several heaps, so the law must give Grundy values"));
        }
        let gap = code.pick("\n\n", "\n\n\n", "\n\n");
        let own = code.definitions().chain([judge.main(language, &signature)?.as_str()]).join(gap);
        let helpers = if uses_library { library::needed_by(&own, language) } else { Vec::new() };
        let body = prelude.map(String::as_str).into_iter().chain(helpers).chain([own.as_str()]).join(gap);
        let comment = |line: String| format!("{} {line}\n", code.pick("//", "#", "//"));
        let heading: String = self.heading(judge, &signature, language).into_iter().map(comment).collect();
        Ok(format!("{heading}{}{gap}{body}\n", preamble(language, &body)))
    }

    fn heading(&self, judge: &Judge, signature: &Signature, language: Language) -> Vec<String> {
        let sizes = match language {
            Language::Python => "numbers of any size",
            _ => "numbers up to 10^18, in 128-bit integers",
        };
        let verdict = match (self.status, self.checked_to.filter(|_| !self.is_reach_in_method)) {
            (Status::Proved, _) => {
                format!("Proved for all valid positions of natural numbers. Good for {sizes}.")
            }
            (_, Some(reach)) => {
                format!("Only checked, not proved: good for fields up to {reach}, and a guess beyond.")
            }
            (_, None) => format!("Only checked, not proved: by {}.", self.method),
        };
        let pins = signature.fields.iter().enumerate().filter_map(|(index, (_, pinned))| {
            Some(format!("{} = {}", judge.fields.name(index), pinned.as_ref()?))
        });
        let pins = Some(pins.format(", ").to_string())
            .filter(|it| !it.is_empty())
            .map(|it| format!("It is only for {it}."));
        let stated = self.statement.iter().flat_map(|statement| statement.lines());
        let stated = stated.filter(|line| line.len() < 400).take(MOST_STATED).map(str::to_owned);
        let others = if signature.may_draw { ", 1 for a win and 2 for a draw" } else { " and 1 for a win" };
        let outcomes =
            (signature.gives == Quantity::Outcome).then(|| format!("`value` is 0 for a loss{others}."));
        let lines =
            [verdict].into_iter().chain(stated).chain(pins).chain([judge.usage(signature)]).chain(outcomes);
        // In C++ a backslash at the end would carry the comment on into the next line.
        lines.map(|line| line.replace(|c: char| c == '\\' || c.is_control(), " ")).collect()
    }
}

impl Signature {
    fn names(&self) -> Vec<String> {
        self.variables.iter().map(|variable| variable.0.clone()).collect()
    }
}

/// Each field is one int, but for a list, which is all that are left.
fn of_law(law: &Law, judge: &Judge) -> Signature {
    let (count, width) =
        (judge.fields.named.len() + usize::from(judge.fields.rest.is_some()), law.names.len());
    let field = |index: usize| {
        let filled = index..if index + 1 == count { width } else { index + 1 };
        let pinned = law.slice.iter().find(|fixed| filled == (fixed.0..fixed.0 + 1));
        (filled, pinned.map(|fixed| Position::from(fixed.1.clone())))
    };
    let fields = (0..count).map(field).collect_vec();
    let fixed = law.slice.iter().filter(|fixed| !fields.iter().any(|it| it.0 == (fixed.0..fixed.0 + 1)));
    Signature {
        variables: identifiers(&law.names).into_iter().map(|name| (name, None)).collect(),
        demands: fixed.cloned().collect(),
        fields,
        parameters: Vec::new(),
        gives: law.quantity,
        may_draw: matches!(law.form, Form::Drawn(_)),
    }
}

fn of_layout(layout: &Layout, gives: Quantity, language: Language) -> Result<Signature> {
    if language == Language::Cpp && !layout.alphabet.iter().all(char::is_ascii) {
        return Err(Error::input("a C++ program takes only the letters of ASCII"));
    }
    let (mut ints, mut lists) = (0.., layout.ints()..);
    let field = |slot: &Slot| match slot {
        Slot::Pinned(value) => (0..0, Some(value.clone())),
        Slot::List(_) => (lists.next().map_or(0..0, |index| index..index + 1), None),
        _ => (ints.next().map_or(0..0, |index| index..index + 1), None),
    };
    let holders = std::iter::repeat_n(None, layout.ints()).chain(layout.holders().map(Some));
    Ok(Signature {
        variables: identifiers(&layout.names()).into_iter().zip(holders).collect(),
        fields: layout.slots.iter().map(field).collect(),
        demands: Vec::new(),
        parameters: layout.parameters.iter().cloned().zip(layout.int_fields()..).collect(),
        gives,
        may_draw: false,
    })
}

impl Writer {
    /// Defines `value` by a term.
    fn guess(&mut self, layout: &Layout, law: &Term, gives: Quantity) -> Result<Signature> {
        let may_draw = gives == Quantity::Outcome && !law.is_condition() && law.uses(Op::Const(DRAW));
        let signature = Signature { may_draw, ..of_layout(layout, gives, self.language)? };
        self.typed_function("value", &signature.variables, |code| {
            code.law(layout, law, gives, &signature.names())
        });
        Ok(signature)
    }

    fn machine(&mut self, machine: &super::rows::Machine, row: &str) {
        let next = self.table("NEXT", machine.next.iter().flatten().map(|&state| state.into()));
        let wins = self.table("WINS", machine.loses.iter().map(|&loses| u8::from(!loses).into()));
        let is_str = self.language == Language::Python && matches!(machine.classes, Classes::Letters(_));
        let (item, members) = (if is_str { "ord(each)" } else { "each" }, machine.classes.members());
        self.declare("state", 0);
        self.each("each", row, |code| {
            match machine.classes {
                Classes::Ints { threshold, period } if threshold > 0 => {
                    let beyond = format!("{threshold} + (each - {threshold}) % {period}");
                    code.declare("kind", code.choice(&format!("each < {threshold}"), "each", beyond));
                }
                Classes::Ints { period, .. } => code.declare("kind", format_args!("each % {period}")),
                _ => {
                    code.declare("kind", 0);
                    for (class, letter) in members.iter().enumerate().skip(1) {
                        code.when(&format!("{item} == {letter}"), |code| code.assign("kind", class));
                    }
                }
            }
            code.assign("state", code.item(&next, &format!("state * {} + kind", members.len())));
        });
        self.give(self.item(&wins, "state"));
    }
}

/// The fields' own names where these are short, which keeps them clear of keywords and of the program's names.
fn identifiers(names: &[String]) -> Vec<String> {
    const PLAIN: [&str; 16] = [
        "heap", "heaps", "pile", "piles", "limit", "most", "last", "take", "turn", "side", "stones", "coins",
        "left", "right", "edges", "diff",
    ];
    let is_safe = |name: &String| match name.as_bytes() {
        [letter] | [letter, b'0'..=b'9'] => {
            letter.is_ascii_alphabetic() && !matches!(name.as_str(), "i8" | "u8")
        }
        _ => PLAIN.contains(&name.as_str()),
    };
    if names.iter().all(is_safe) {
        names.to_vec()
    } else {
        (1..=names.len()).map(|number| format!("x{number}")).collect()
    }
}

fn preamble(language: Language, body: &str) -> String {
    match language {
        Language::Cpp => CPP_PREAMBLE.to_owned(),
        Language::Rust => RUST_PREAMBLE.to_owned(),
        Language::Python => {
            let modules = ["bisect", "collections", "itertools", "math", "sys"].into_iter();
            let imports = modules
                .filter(|module| body.contains(&format!("{module}.")))
                .map(|it| format!("import {it}"));
            let annotations =
                body.contains(") -> ").then(|| "from __future__ import annotations\n".to_owned());
            annotations.into_iter().chain(imports).join("\n")
        }
    }
}

const CPP_PREAMBLE: &str = "\
#include <algorithm>
#include <deque>
#include <iostream>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

using Int = __int128;
using List = std::vector<Int>;

Int parse(const std::string& word) {
    if (word[0] == '-') return -parse(word.substr(1));
    Int number = 0;
    for (char digit : word) number = number * 10 + (digit - '0');
    return number;
}";

const RUST_PREAMBLE: &str = "\
#![allow(unused, non_snake_case)]
use std::io::{Read, Write};

type Int = i128;
type List = Vec<Int>;";
