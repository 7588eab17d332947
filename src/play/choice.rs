//! The moves of a sum as a player sees them: listed a few at a time, and written out.

use std::fmt;
use std::time::Duration;

use itertools::Itertools;
use num_traits::Signed;
use serde::{Serialize, Serializer};

use crate::game::{BestMove, Exact, Int, Move, Position, Result};
use crate::load::Ruleset;
use crate::plan::Solver;
use crate::solve::Part;

/// How many parts of a sum are written out.
const MOST_PARTS: usize = 40;
/// A longer text from `show` is of no use in a list or a picture.
const MOST_SHOWN_BYTES: usize = 2000;

/// A move in a sum, with the index of the part that it is made in.
pub(super) type Ply = (usize, Move<Position>);

/// An int that goes into JSON as a plain number, whatever its size.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Number(pub Int);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Exact(&self.0).serialize(serializer)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Position::from(self.0.clone()).brief())
    }
}

/// A legal move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Choice {
    /// The part of the sum that it is made in, from 0.
    pub part: usize,
    /// What that part becomes.
    pub to: Vec<Position>,
    /// What the mover gains.
    pub points: Number,
    /// The part before the move.
    pub from_text: String,
    /// The part after the move.
    pub to_text: String,
    /// The whole sum after the move.
    pub text: String,
    /// How many stones it takes, where positions read as heaps.
    pub take: Option<Number>,
}

/// Some or all of the moves of a sum.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Listing {
    pub moves: Vec<Choice>,
    /// Whether there are other moves.
    pub more: bool,
}

/// Lists and writes the moves of a solver's games. Nothing here solves.
#[derive(Clone, Copy)]
pub(super) struct Board<'a>(pub &'a Solver);

impl<'a> Board<'a> {
    pub(super) fn ruleset(self, part: &Part) -> &'a Ruleset {
        &self.0.rulesets()[part.game]
    }

    /// The distinct moves among the first `most` of a part, and whether they are all that it has.
    pub(super) fn first_moves(self, part: &Part, most: usize) -> Result<(Vec<Move<Position>>, bool)> {
        // Rules may give one move many times, as Kayles gives each split from both ends.
        let asked = most.saturating_mul(4).max(256);
        let listed = self.0.first_moves(part, asked)?;
        let mut moves = listed.distinct();
        let is_all = listed.len() < asked && moves.len() <= most;
        moves.truncate(most);
        Ok((moves, is_all))
    }

    /// Up to `most` moves, shared evenly among the parts, and whether there are others.
    pub(super) fn plies(self, parts: &[Part], most: usize) -> Result<(Vec<Ply>, bool)> {
        let (mut ranked, mut more, mut live) = (Vec::new(), false, 0);
        for (index, part) in parts.iter().enumerate() {
            if live > most {
                break;
            }
            let (moves, is_all) = self.first_moves(part, most)?;
            more |= !is_all;
            live += usize::from(!moves.is_empty());
            ranked.extend(moves.into_iter().enumerate().map(|(rank, found)| (rank, index, found)));
        }
        more |= ranked.len() > most;
        let kept = ranked.into_iter().k_smallest_by_key(most, |&(rank, index, _)| (rank, index));
        let ordered = kept.sorted_by_key(|&(rank, index, _)| (index, rank));
        Ok((ordered.map(|(_, index, found)| (index, found)).collect(), more))
    }

    pub(super) fn listing(self, parts: &[Part], most: usize) -> Result<Listing> {
        let (plies, more) = self.plies(parts, most)?;
        Ok(Listing { moves: plies.iter().map(|ply| self.choice(parts, ply)).try_collect()?, more })
    }

    pub(super) fn has_ended(self, parts: &[Part]) -> Result<bool> {
        parts
            .iter()
            .map(|part| self.0.first_moves(part, 1))
            .process_results(|mut each| each.all(|moves| moves.is_empty()))
    }

    /// The parts in which a move is left.
    pub(super) fn live(self, parts: &[Part]) -> Result<Vec<Part>> {
        let kept = parts.iter().map(|part| Ok((!self.0.has_ended(part)?).then(|| part.clone())));
        kept.flatten_ok().collect()
    }

    /// What a part becomes. An empty heap beside others goes unsaid: Kayles leaves `8`, and not `0 + 8`.
    pub(super) fn pieces(self, from: &Part, to: &[Position]) -> Result<Vec<Part>> {
        let mut made = Part::after(std::slice::from_ref(from), 0, to);
        while made.len() > 1
            && let Some(empty) = made.iter().position(|part| part.position == 0.into())
            && self.0.has_ended(&made[empty])?
        {
            made.remove(empty);
        }
        Ok(made)
    }

    /// The sum after the part with this index has become `to`. The dead ends of a split are cleared away.
    pub(super) fn after(self, parts: &[Part], index: usize, to: &[Position]) -> Result<Vec<Part>> {
        let made = self.pieces(&parts[index], to)?;
        let live = if made.len() > 1 { self.live(&made)? } else { Vec::new() };
        let left = if live.is_empty() { &made[..made.len().min(1)] } else { &live };
        Ok([&parts[..index], left, &parts[index + 1..]].concat())
    }

    pub(super) fn choice(self, parts: &[Part], (index, found): &Ply) -> Result<Choice> {
        let from = &parts[*index];
        let (from_text, to_text) =
            (self.text(std::slice::from_ref(from)), self.text(&self.pieces(from, &found.to)?));
        let name =
            if self.0.rulesets().len() > 1 { format!("{} ", self.ruleset(from).name) } else { String::new() };
        let is_board = self.ruleset(from).rules.as_ref().is_some_and(|rules| rules.has_canonical());
        let take = losses(self.ruleset(from), &from.position, &found.to)
            .and_then(|losses| losses.into_iter().filter(|loss| *loss != Int::ZERO).all_equal_value().ok())
            .filter(|take| take.is_positive() && !(is_board && self.shown(from).is_some()));
        Ok(Choice {
            part: *index,
            to: found.to.clone(),
            points: Number(found.points.clone()),
            from_text,
            to_text: to_text.strip_prefix(&name).unwrap_or(&to_text).to_owned(),
            text: self.text(&self.after(parts, *index, &found.to)?),
            take: take.map(Number),
        })
    }

    /// A sum on one line.
    pub(super) fn text(self, parts: &[Part]) -> String {
        // As on the command line, a game's name holds for the parts that follow.
        let mut named = (self.0.rulesets().len() == 1).then_some(0);
        let written = parts.iter().take(MOST_PARTS).map(|part| {
            let text = self.shown(part).map_or_else(|| part.position.brief(), one_line);
            if named.replace(part.game) == Some(part.game) {
                text
            } else {
                format!("{} {text}", self.ruleset(part).name)
            }
        });
        let text = written.chain((parts.len() > MOST_PARTS).then(|| "...".to_owned())).join(" + ");
        if parts.is_empty() { "∅".to_owned() } else { text }
    }

    /// What the rules' `show` draws, if that takes several lines.
    pub(super) fn picture(self, part: &Part) -> Option<String> {
        self.shown(part).filter(|text| text.contains('\n'))
    }

    /// What the rules' own `show` makes of a position. Play can do without it, so a failure is passed over.
    fn shown(self, part: &Part) -> Option<String> {
        let budget = self.0.budget().clone().with_time(Duration::from_millis(200));
        let text = self.ruleset(part).game.show(&part.position, &budget).ok()?;
        let is_useful = text.len() <= MOST_SHOWN_BYTES && !text.trim().is_empty();
        let printable = |c: char| if c.is_control() && c != '\n' { ' ' } else { c };
        (is_useful && text != part.position.to_string())
            .then(|| text.trim_end_matches('\n').chars().map(printable).collect())
    }
}

fn one_line(text: String) -> String {
    if text.contains('\n') { format!("[{}]", text.lines().join(" / ")) } else { text }
}

/// A best move of a game without points.
pub(super) fn ply_of(best: &BestMove) -> Ply {
    (best.part, Move::split(best.to.iter().cloned()))
}

/// The ints of a position, unless it has a flag, which is no amount.
pub(super) fn ints(position: &Position) -> Option<Vec<Int>> {
    position.ints().filter(|_| position.values().iter().all(|value| matches!(value, Position::Int(_))))
}

/// The heaps of a position.
pub(super) fn heaps(ruleset: &Ruleset, position: &Position) -> Option<Vec<Int>> {
    let convention = ruleset.game.convention();
    if ruleset.graph.is_some() || convention.partisan || convention.payoffs {
        return None;
    }
    match (position, (0..ruleset.fields.named.len()).find(|&index| ruleset.fields.is_memory(index))) {
        (Position::Tuple(items), Some(count)) => ints(&Position::tuple(items.iter().take(count).cloned())),
        _ => ints(position),
    }
}

/// How many stones a move takes from each heap.
pub(super) fn losses(ruleset: &Ruleset, from: &Position, to: &[Position]) -> Option<Vec<Int>> {
    to.iter().try_fold(heaps(ruleset, from)?, |before, position| {
        let left = heaps(ruleset, position).filter(|left| left.len() == before.len())?;
        Some(before.into_iter().zip(left).map(|(before, left)| before - left).collect())
    })
}
