//! Proves that play ends, by natural numbers that the moves lower in lexicographic order.
//!
//! Each part of a split is held against the whole. A move leaves finitely many parts, so that is enough.

use itertools::Itertools;

use super::encoding::Relation;
use super::model::placed;
use super::{Compiler, Encoding, fields};
use crate::game::{Budget, Int, Result};
use crate::linear::{Cond, Term};
use crate::prove::automata::{Automaton, Track};

/// With more fields, only single fields and the sum of all are tried as measures.
const FEW_FIELDS: usize = 4;

/// How often the moves that nothing follows are set aside.
const MOST_TRIMS: usize = 8;

/// How many moves of each kind a costly measure is first tried on.
const SAMPLES: usize = 64;

/// The moves that an endless line of play could still be made of, each kind with the tracks of its result.
type Open = Vec<(Automaton, Vec<Track>)>;

/// Why play ends: each stage sets moves aside that no endless play has endlessly, and none is left.
#[derive(Clone, Debug)]
pub(crate) struct Descent(pub Vec<Stage>);

#[derive(Clone, Debug)]
pub(crate) enum Stage {
    /// No move that is left raises this natural number. Those that lower it are set aside.
    Lowers(Term),
    /// The moves are set aside after which none of those left can be made.
    Trims,
}

impl Descent {
    /// The one number that every move lowers, if there is one.
    pub(crate) fn measure(&self) -> Option<&Term> {
        if let [Stage::Lowers(measure)] = &self.0[..] { Some(measure) } else { None }
    }

    pub(crate) fn words(&self, names: &[String]) -> String {
        let measure =
            |stage: &Stage| if let Stage::Lowers(it) = stage { Some(it.python(names)) } else { None };
        let used = self.0.iter().filter_map(measure).collect_vec();
        let but = if used.len() < self.0.len() { "but for a few, " } else { "" };
        match &used[..] {
            [] => "no line of play is long".to_owned(),
            [one] => format!("{but}every move lowers {one}"),
            many => format!("{but}every move lowers ({}) in lexicographic order", many.join(", ")),
        }
    }
}

pub(super) fn descent(encoding: &Encoding, budget: &Budget) -> Result<Option<Descent>> {
    let (compiler, width) = (&mut Compiler::new(encoding.numeration(), budget), encoding.width);
    let relations = encoding.relations(budget)?;
    let kinds = relations.iter().flat_map(|it| it.parts.iter().map(|part| (it.moves.clone(), part.clone())));
    let (mut open, mut stages, mut trims): (Open, _, _) = (kinds.collect(), Vec::new(), 0);
    loop {
        open.retain(|kind| !kind.0.is_empty());
        if open.is_empty() {
            return Ok(Some(Descent(stages)));
        }
        if let Some(measure) = lower_some(&mut open, &sums(relations, width), width, compiler)? {
            stages.push(Stage::Lowers(measure));
        } else if trims < MOST_TRIMS && trim(&mut open, width, budget)? {
            trims += 1;
            stages.push(Stage::Trims);
        } else {
            return Ok(None);
        }
    }
}

/// In a game that may go on for ever: a natural number by which the winner makes progress. Whatever is
/// played from one of the `losses`, some reply ends the game or leads to a loss of a lower rank.
///
/// The losses must agree with the moves, and no move may split.
pub(super) fn rank(encoding: &Encoding, losses: &Automaton, budget: &Budget) -> Result<Option<Term>> {
    let (compiler, width) = (&mut Compiler::new(encoding.numeration(), budget), encoding.width);
    let (bound, fields) = (compiler.fresh(), fields(width));
    let relations = encoding.relations(budget)?;
    let mut at_once = encoding.won.clone();
    for relation in relations.iter().filter(|it| it.parts.is_empty() && it.wins) {
        at_once = at_once.or(&relation.moves.project(&fields, budget)?, budget)?;
    }
    let kinds = || relations.iter().filter_map(|it| Some((&it.moves, it.parts.first()?)));
    let mut measures = sums(relations, width);
    for sum in sums(relations, width) {
        let totals = compiler.restrict(losses, &Cond::equal(&sum, &Term::var(bound)))?;
        measures.extend(
            totals.greatest(bound, budget)?.map(|top| (&Term::from(top) - &sum).greater(&Term::default())),
        );
    }
    measures.extend((0..width).map(Term::var).reduce(|a, b| a.greater(&b)).filter(|_| width <= FEW_FIELDS));
    'measures: for measure in measures {
        // The positions that are won at once, or by a move to a loss whose rank is below `bound`.
        let mut answered = at_once.clone();
        for (moves, part) in kinds() {
            let replies = moves.and(&losses.renamed(|field| part[field], budget)?, budget)?;
            let lower =
                compiler.restrict(&replies, &Cond::less(&after(&measure, part), &Term::var(bound)))?;
            answered = answered.or(&lower.project(&[&fields[..], &[bound]].concat(), budget)?, budget)?;
        }
        let ranked = compiler.restrict(losses, &Cond::equal(&measure, &Term::var(bound)))?;
        for (moves, part) in kinds() {
            let answered =
                answered.renamed(|track| if track == bound { bound } else { part[track] }, budget)?;
            if !moves.and(&ranked, budget)?.minus(&answered, budget)?.is_empty() {
                continue 'measures;
            }
        }
        return Ok(Some(measure));
    }
    Ok(None)
}

/// A term of the fields, at the position on these tracks.
pub(super) fn after(term: &Term, part: &[Track]) -> Term {
    term.substitute(&placed(&part.iter().copied().map(Term::var).collect_vec()))
}

/// Sums of the fields that moves change, the longest first.
fn sums(relations: &[Relation], width: usize) -> Vec<Term> {
    let parts = || relations.iter().flat_map(|relation| &relation.parts);
    let moving = (0..width).filter(|&field| parts().any(|part| part[field] != field));
    let (vars, count) = (moving.clone().map(Term::var), moving.count());
    let sizes = (1..=count).rev().filter(|&size| count <= FEW_FIELDS || size == 1 || size == count);
    sizes.flat_map(|size| vars.clone().combinations(size)).map(|it| it.into_iter().sum()).collect()
}

/// Finds a measure that no open move raises and some move lowers, and keeps the moves that leave it alone.
fn lower_some(
    open: &mut Open,
    sums: &[Term],
    width: usize,
    compiler: &mut Compiler<'_>,
) -> Result<Option<Term>> {
    let vars = (0..width).map(Term::var).collect_vec();
    for measure in sums {
        if lowers(open, measure, compiler)? {
            return Ok(Some(measure.clone()));
        }
    }
    for sum in sums {
        if let Some(measure) = distance_to_top(open, sum, width, compiler)?
            && lowers(open, &measure, compiler)?
        {
            return Ok(Some(measure));
        }
    }
    let largest = vars.iter().cloned().reduce(|a, b| a.greater(&b));
    let spread = vars.iter().array_combinations().map(|[a, b]| (a - b).abs()).sum();
    // A field may grow towards another.
    let gaps = vars.iter().permutations(2).map(|pair| (pair[0] - pair[1]).greater(&Term::default()));
    let samples =
        if width <= FEW_FIELDS { small_moves(open, width, compiler.budget())? } else { return Ok(None) };
    for measure in largest.into_iter().chain(gaps).chain([spread]) {
        // Their automata are large, and most fail at small positions.
        if samples.iter().all(|[from, to]| measure.at(to) <= measure.at(from))
            && lowers(open, &measure, compiler)?
        {
            return Ok(Some(measure));
        }
    }
    Ok(None)
}

/// Some open moves between positions of two digits.
fn small_moves(open: &Open, width: usize, budget: &Budget) -> Result<Vec<[Vec<Int>; 2]>> {
    let mut samples = Vec::new();
    for (moves, part) in open {
        let all = moves.first(moves.tracks(), 2, 16 * SAMPLES, budget)?;
        for tuple in all.iter().step_by(1 + all.len() / SAMPLES) {
            let value = |track: &Track| tuple[moves.tracks().partition_point(|it| it < track)].clone();
            samples.push([&fields(width), part].map(|tracks| tracks.iter().map(value).collect()));
        }
    }
    Ok(samples)
}

/// For a game that grows: how far a sum is below the greatest value that it has before an open move.
fn distance_to_top(
    open: &Open,
    sum: &Term,
    width: usize,
    compiler: &mut Compiler<'_>,
) -> Result<Option<Term>> {
    let (own, budget) = (compiler.fresh(), compiler.budget());
    let sums = compiler.restrict(&sources(open, width, budget)?, &Cond::equal(sum, &Term::var(own)))?;
    Ok(sums.greatest(own, budget)?.map(|top| (&Term::from(top + 1) - sum).greater(&Term::default())))
}

/// The measure must never be negative.
fn lowers(open: &mut Open, measure: &Term, compiler: &mut Compiler<'_>) -> Result<bool> {
    let mut level = Open::new();
    for (moves, part) in open.iter() {
        let after = after(measure, part);
        if !compiler.restrict(moves, &Cond::less(measure, &after))?.is_empty() {
            return Ok(false);
        }
        level.push((compiler.restrict(moves, &Cond::equal(measure, &after))?, part.clone()));
    }
    Ok(std::mem::replace(open, level) != *open)
}

/// Drops the moves after which no open move can be made, and says whether there were any.
fn trim(open: &mut Open, width: usize, budget: &Budget) -> Result<bool> {
    let sources = sources(open, width, budget)?;
    let followed = |(moves, part): &(Automaton, Vec<Track>)| {
        Ok((moves.and(&sources.renamed(|field| part[field], budget)?, budget)?, part.clone()))
    };
    let rest = open.iter().map(followed).collect::<Result<_>>()?;
    Ok(std::mem::replace(open, rest) != *open)
}

fn sources(open: &Open, width: usize, budget: &Budget) -> Result<Automaton> {
    let sets: Vec<_> = open.iter().map(|kind| kind.0.project(&fields(width), budget)).try_collect()?;
    Automaton::union(open[0].0.numeration(), sets, budget)
}
