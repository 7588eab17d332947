//! Positions and moves as the page writes and draws them.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Context;
use super::likeness::{self, Likeness};
use crate::game::{Budget, FieldKind, Moves, Outcome, Position, Result};
use crate::input::{literal, position};
use crate::load::{Ruleset, Sum, game_names, read_parts};
use crate::solve::Part;

/// A larger heap is shown as its number.
const MOST_STONES: i64 = 120;

/// Reads what follows `GAME` on a command line. The rules in the editor are the sum's first game.
pub(super) fn read(context: &Context, text: &str) -> Result<Sum> {
    let own = context.ruleset()?;
    let name = own.name.clone();
    let words = literal::split_outside(text, char::is_whitespace);
    let terms = position::terms(&name, &words)?;
    // A leading plus sign opens a sum that has no part of the editor's game.
    let terms = &terms[usize::from(words.first() == Some(&"+"))..];
    let others = game_names(terms).into_iter().filter(|game| *game != name).map(|game| context.named(game));
    let rulesets: Vec<_> = [Ok(own)].into_iter().chain(others).collect::<Result<_>>()?;
    Ok(Sum { parts: read_parts(terms, &rulesets, &context.setup())?, rulesets })
}

/// The text that [`read`] takes for these parts.
pub(super) fn write(rulesets: &[Ruleset], parts: &[Part]) -> String {
    let mut game = 0;
    let mut pieces = Vec::new();
    for part in parts {
        let ruleset = &rulesets[part.game];
        if std::mem::replace(&mut game, part.game) != part.game {
            pieces.push(format!("+ {}", ruleset.name));
        } else if !pieces.is_empty() {
            pieces.push("+".to_owned());
        }
        pieces.push(words(ruleset, &part.position));
    }
    pieces.join(" ")
}

/// One position as a person would type it: several ints need no brackets.
pub(super) fn words(ruleset: &Ruleset, position: &Position) -> String {
    match values(ruleset, position) {
        values @ [_, _, ..] if values.iter().all(|value| matches!(value, Position::Int(_))) => {
            values.iter().join(" ")
        }
        _ => position.to_string(),
    }
}

/// The values of a position's fields, or the items of its one field where that is a tuple.
pub(super) fn values<'a>(ruleset: &Ruleset, position: &'a Position) -> &'a [Position] {
    let fields = &ruleset.fields;
    match position {
        Position::Tuple(items) if fields.is_bare() && fields.named[0].kind == FieldKind::Tuple => items,
        _ => fields.values(position),
    }
}

/// Whether the value with this index is an int that does not say whose turn it is.
pub(super) fn is_count(ruleset: &Ruleset, index: usize, value: &Position) -> bool {
    matches!(value, Position::Int(_))
        && ruleset.rules.as_ref().and_then(|rules| rules.turn_field()) != Some(index)
}

#[derive(Serialize)]
struct Heap {
    name: String,
    size: i64,
}

/// A position as rows of stones.
fn heaps(ruleset: &Ruleset, position: &Position) -> Option<Vec<Heap>> {
    let fields = &ruleset.fields;
    let field = |index: usize| fields.named.get(index).filter(|_| !fields.is_bare());
    let counts = values(ruleset, position).iter().enumerate();
    let counts = counts.filter(|&(index, _)| !fields.is_memory(index));
    let heaps = counts.map(|(index, value)| {
        let size = value
            .as_i64()
            .filter(|size| is_count(ruleset, index, value) && (0..=MOST_STONES).contains(size))?;
        Some(Heap { name: field(index).map(|field| field.name.clone()).unwrap_or_default(), size })
    });
    heaps.collect::<Option<Vec<_>>>().filter(|heaps| !heaps.is_empty())
}

/// One part of a sum, to be drawn.
#[derive(Serialize)]
pub(super) struct Drawn {
    game: Option<String>,
    text: String,
    #[serde(flatten)]
    likeness: Likeness,
    fields: Vec<String>,
    start: Option<Value>,
    constants: Map<String, Value>,
    heaps: Option<Vec<Heap>>,
}

pub(super) fn draw(rulesets: &[Ruleset], parts: &[Part], budget: &Budget) -> Result<Vec<Drawn>> {
    let draw = |Part { game, position }: &Part| {
        let ruleset = &rulesets[*game];
        Ok(Drawn {
            game: (*game != 0).then(|| ruleset.name.clone()),
            text: position.brief(),
            likeness: Likeness::new(ruleset, position, budget)?,
            fields: field_names(ruleset),
            start: ruleset.start().and_then(likeness::plain),
            constants: likeness::constants(ruleset),
            heaps: heaps(ruleset, position),
        })
    };
    parts.iter().map(draw).collect()
}

/// The names of the fields, as `moves` has them.
pub(super) fn field_names(ruleset: &Ruleset) -> Vec<String> {
    let fields = &ruleset.fields;
    let rest = fields.rest.iter().map(|field| format!("*{}", field.name));
    fields.named.iter().map(|field| field.name.clone()).chain(rest).collect()
}

/// What is worth naming of a move: of a split, only the parts in which play goes on.
fn remains<'a>(ruleset: &Ruleset, to: &'a [Position], budget: &Budget) -> Result<Vec<&'a Position>> {
    if let [only] = to {
        return Ok(vec![only]);
    }
    let mut live = Vec::new();
    for part in to {
        let mut moves = Moves::at_most(1);
        ruleset.game.moves(part, &mut moves, budget)?;
        live.extend((!moves.is_empty()).then_some(part));
    }
    Ok(live)
}

/// What names a move: the part that it is made in, and as Python literals what that becomes.
#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    pub part: usize,
    pub to: Vec<String>,
    /// What the mover gains, or nothing where that is not known.
    pub points: String,
}

/// A move, to be listed and drawn.
#[derive(Serialize)]
pub(super) struct Offer {
    pub step: Step,
    pub text: String,
    pictures: Option<Vec<String>>,
    leaves: Vec<Likeness>,
    position: String,
    heaps: Option<Vec<Vec<i64>>>,
    pub outcome: Option<Outcome>,
}

impl Offer {
    /// The move that makes `to` of the part with this index.
    pub(super) fn new(
        rulesets: &[Ruleset],
        parts: &[Part],
        index: usize,
        to: &[Position],
        budget: &Budget,
    ) -> Result<Self> {
        let Part { game, position: from } = &parts[index];
        let ruleset = &rulesets[*game];
        // An error in `show` is reported when play gets there, and bars no move before that.
        let likeness = |position: &Position| {
            Likeness::new(ruleset, position, budget).unwrap_or_else(|_| Likeness::bare(position))
        };
        let text = |position: &Position| likeness(position).shown.unwrap_or_else(|| position.brief());
        let left = remains(ruleset, to, budget)?.into_iter().map(text).collect_vec();
        let before = if parts.len() > 1 { text(from) + " " } else { String::new() };
        let after = if left.is_empty() { "∅".to_owned() } else { left.join(" + ") };
        let sizes = |position| Some(heaps(ruleset, position)?.iter().map(|heap| heap.size).collect());
        Ok(Self {
            step: Step {
                part: index,
                to: to.iter().map(Position::to_string).collect(),
                points: String::new(),
            },
            text: format!("{before}→ {after}").lines().join(" / "),
            pictures: (parts.len() == 1 && after.contains('\n')).then_some(left),
            leaves: to.iter().map(likeness).collect(),
            position: write(rulesets, &Part::after(parts, index, to)),
            heaps: to.iter().map(sizes).collect(),
            outcome: None,
        })
    }
}
